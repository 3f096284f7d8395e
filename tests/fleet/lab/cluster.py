"""A one-node cluster: real API server, controller manager and scheduler, and our pod runner."""

import shutil
import subprocess
import threading

from tests.fleet.lab.images import program_for
from tests.fleet.lab.network import API_PORT, HOSTS
from tests.fleet.lab.pod import Pod
from tests.harness.api import ApiError
from tests.harness.controlplane import ControlPlane, write_kubeconfig
from tests.harness.kubelet import NODE

CONTROLLERS = (
    "clusterrole-aggregation deployment garbagecollector job namespace replicaset "
    "resourcequota root-ca-cert-publisher serviceaccount serviceaccount-token statefulset "
    "ttl-after-finished"
)
CAPACITY = {"cpu": "64", "memory": "256Gi", "pods": "500"}


class Cluster(ControlPlane):
    """Pods reach it at `url`, through `routes`. The tests reach it at `server`."""

    def __init__(self, host, routes, flags=()):
        # With an older etcd the cache refuses the watches by which agents notice drift.
        super().__init__(host, ["--watch-cache=false", *flags])
        self.url = f"https://{host}:{API_PORT}"
        self.routes = routes
        self.program_for = program_for
        self.failure = None
        self._pods = {}
        self._stopping = threading.Event()
        self._runner = threading.Thread(target=self._run_pods, daemon=True)

    def __enter__(self):
        super().__enter__()
        try:
            self.server = f"https://127.0.0.1:{self.port}"
            self.routes[self.host, API_PORT] = self.port
            # The audit record then holds only what fleetmedic, as `admin`, has done.
            write_kubeconfig(self.kubeconfig, {"harness": self.context("harness")})
            self.etc = self.directory / "etc"
            self.etc.mkdir()
            (self.etc / "nsswitch.conf").write_text("hosts: files\n")
            (self.etc / "passwd").write_text("root:x:0:0::/tmp:/bin/sh\n")
            self.resolve(HOSTS)
            self._prepare_node()
            self._start_controllers()
            self._runner.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        if self._runner.is_alive():
            self._runner.join()
        for pod in self._pods.values():
            pod.kill()
        super().__exit__(*exception)

    @property
    def pods(self):
        return list(self._pods.values())

    def resolve(self, names):
        """Set which host names the pods here can look up."""
        lines = [f"{HOSTS[name]} {name}\n" for name in names]
        (self.etc / "hosts").write_text("".join(["127.0.0.1 localhost\n", *lines]))

    def helm(self, *arguments):
        done = subprocess.run(
            [shutil.which("helm"), *map(str, arguments)],
            env={"KUBECONFIG": str(self.kubeconfig), "HOME": str(self.directory)},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, f"helm {arguments}: {done.stderr}"
        self.api.forget_discovery()
        return done.stdout

    def log(self, namespace, app, container):
        """All that this container has printed in the present pods labelled `app`."""
        return "".join(
            path.read_text(errors="replace")
            for pod in self.pods
            if (pod.namespace, pod.object["metadata"].get("labels", {}).get("app"))
            == (namespace, app)
            for path in sorted(pod.directory.glob(f"{container}.*.log"))
        )

    def restart(self, namespace, app):
        self.kubectl("delete", "pods", "-n", namespace, "-l", f"app={app}")

    def _prepare_node(self):
        labels = {"kubernetes.io/os": "linux", "kubernetes.io/hostname": NODE}
        self.api.patch("nodes", "", NODE, {"metadata": {"labels": labels}, "spec": {"taints": []}})
        ready = [{"type": "Ready", "status": "True"}]
        status = {"capacity": CAPACITY, "allocatable": CAPACITY, "conditions": ready}
        self.api.patch("nodes", "", NODE, {"status": status}, "status")

    def _start_controllers(self):
        common = (f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", "--secure-port=0")
        self.spawn("kube-scheduler", *common)
        self.spawn(
            "kube-controller-manager",
            *common,
            f"--controllers={CONTROLLERS.replace(' ', ',')}",
            "--service-account-private-key-file=accounts.key",
            "--root-ca-file=ca.crt",
        )

    def _run_pods(self):
        try:
            while not self._stopping.wait(0.5):
                self._sync_pods()
                self.kubelet.read_files()
        except Exception as error:
            self.failure = error
            raise

    def _sync_pods(self):
        listed = [pod for pod in self.api.list("pods") if pod["spec"].get("nodeName")]
        present = {pod["metadata"]["uid"]: pod for pod in listed}
        for uid in self._pods.keys() - present.keys():
            self._pods.pop(uid).kill()
        for uid, obj in present.items():
            if uid not in self._pods:
                self._pods[uid] = Pod(self, obj)
            try:
                if "deletionTimestamp" in obj["metadata"]:
                    self._pods[uid].wind_down()
                else:
                    self._pods[uid].advance()
            except ApiError as error:
                # The pod or its service account went, or has yet to come.
                if error.status not in (404, 409):
                    raise
