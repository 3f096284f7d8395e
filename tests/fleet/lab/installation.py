"""Fleet installed from its charts on a management cluster, with one downstream cluster."""

import contextlib
import json
import secrets
import tempfile
from pathlib import Path

import yaml

from tests.fleet.lab import programs
from tests.fleet.lab.cluster import Cluster
from tests.fleet.lab.gitserver import GitServer
from tests.fleet.lab.network import EDGE, MANAGER
from tests.harness.api import ApiError
from tests.harness.controlplane import write_kubeconfig
from tests.harness.processes import wait_for

SYSTEM = "cattle-fleet-system"
LOCAL_SYSTEM = "cattle-fleet-local-system"
WORKSPACE = "fleet-default"
CLUSTER = "edge"
CRDS = "customresourcedefinitions.apiextensions.k8s.io"
PATIENCE = 300
CHECKIN_SECONDS = 15
# With Fleet's defaults, each new pod waits most of a minute for its predecessor's lease.
ELECTION = {"leaseDuration": "15s", "renewDeadline": "12s", "retryPeriod": "2s"}


def fleet_object(kind, name, spec, namespace=WORKSPACE, **metadata):
    return {
        "apiVersion": "fleet.cattle.io/v1alpha1",
        "kind": kind,
        "metadata": {"namespace": namespace, "name": name, **metadata},
        "spec": spec,
    }


def core_object(kind, name, namespace=None, **fields):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}


def config_map(name, **data):
    """A manifest to commit."""
    return yaml.safe_dump(core_object("ConfigMap", name, data=data))


def field(obj, path):
    for key in path.split("."):
        obj = (obj or {}).get(key)
    return obj


def messages(obj):
    conditions = field(obj, "status.conditions") or []
    return "\n".join(each.get("message", "") for each in conditions)


class Installation:
    """Use it as a context manager. It starts empty: call `install`, then `register`."""

    # The name of the downstream cluster's Cluster, and what fleetmedic needs to reach it.
    cluster = CLUSTER
    downstream_flags = ("--downstream-context", CLUSTER)

    def __init__(self, version):
        self.version = version
        self.hooks = False
        self.routes = {}
        self.proved = set()

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.git = GitServer(self.directory / "git", self.routes)
            stack.callback(self.git.stop)
            self.downstream = stack.enter_context(self._new_cluster(EDGE))
            self.management = self._new_cluster(MANAGER).__enter__()
            stack.callback(lambda: self.management.__exit__())
            self._stack = stack.pop_all()
        self._write_kubeconfig()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def _new_cluster(self, host):
        return Cluster(host, self.routes)

    @contextlib.contextmanager
    def workstation(self):
        """Yields what a command must start with to run where the engineer sits."""
        yield []

    def _write_kubeconfig(self):
        contexts = {"management": self.management.context(), CLUSTER: self.downstream.context()}
        self.kubeconfig = write_kubeconfig(self.directory / "kubeconfig", contexts)

    def replace_management(self):
        """Lose the management cluster. An empty one takes its name and its certificate's CA."""
        successor = self._new_cluster(MANAGER)
        successor.ca = self.management.ca
        self.management.__exit__()
        self.management = successor.__enter__()
        self._write_kubeconfig()

    def chart(self, name, *arguments):
        path = programs.folder(self.version) / "charts" / name
        flags = ("--install", "--namespace", SYSTEM, "--create-namespace")
        hooks = () if self.hooks else ("--no-hooks",)
        self.management.helm("upgrade", name, path, *flags, *hooks, *arguments)

    def install_crds(self):
        self.chart("fleet-crd")
        api = self.management.api

        def served():
            api.forget_discovery()
            with contextlib.suppress(ApiError):
                return len(api.resources("fleet.cattle.io")) == len(api.list(CRDS))

        self.wait(served, "the CRDs to be served")

    def install(self, **overrides):
        """Install or upgrade Fleet. `overrides` are values of its chart."""
        values = {
            "image": {"tag": self.version},
            "agentImage": {"tag": self.version},
            "apiServerURL": self.management.url,
            "apiServerCA": self.management.ca_file.read_text(),
            "agentCheckinInterval": f"{CHECKIN_SECONDS}s",
            "leaderElection": ELECTION,
            "agent": {"leaderElection": ELECTION},
            "bootstrap": {"agentNamespace": LOCAL_SYSTEM},
            **overrides,
        }
        (self.directory / "values.json").write_text(json.dumps(values))
        if not self.management.api.get("namespaces", "", SYSTEM):
            self.install_crds()
        self.chart("fleet", "--values", self.directory / "values.json")

    def upgrade(self, version):
        """Upgrade both charts with their hooks, and wait until the old controllers have ended."""
        self.version, self.hooks = version, True
        self.install_crds()
        self.install()
        self.wait(lambda: self.versions(self.management) == {version}, f"Fleet {version} to run")

    def versions(self, cluster, namespace=SYSTEM):
        """The image tags of the pods of Fleet's Deployments there."""
        return {
            container["image"].rpartition(":")[2]
            for pod in cluster.api.list("pods", namespace, "pod-template-hash")
            for container in pod["spec"]["containers"]
        }

    def register(self, name=CLUSTER, cluster=None):
        """Ask Fleet to import a cluster, as Rancher does. By default that is the downstream one."""
        cluster, secret = cluster or self.downstream, f"{name}-kubeconfig"
        context = cluster.context("harness")
        context["cluster"]["server"] = cluster.url
        value = write_kubeconfig(self.directory / "import", {name: context}).read_text()
        if not self.management.api.get("namespaces", "", WORKSPACE):
            self.create(core_object("Namespace", WORKSPACE))
        self.create(
            core_object("Secret", secret, WORKSPACE, stringData={"value": value}),
            fleet_object("Cluster", name, {"kubeConfigSecret": secret}, labels={"env": "prod"}),
        )

    def create(self, *objects):
        for obj in objects:
            self.management.api.create(obj)

    def get(self, plural, name, namespace=WORKSPACE):
        return self.management.api.get(f"{plural}.fleet.cattle.io", namespace, name)

    def list(self, plural, namespace=WORKSPACE, labels=""):
        return self.management.api.list(f"{plural}.fleet.cattle.io", namespace, labels)

    def patch(self, plural, name, patch, namespace=WORKSPACE):
        return self.management.api.patch(f"{plural}.fleet.cattle.io", namespace, name, patch)

    def delete(self, plural, name, namespace=WORKSPACE):
        self.management.api.delete(f"{plural}.fleet.cattle.io", namespace, name)

    def wait(self, condition, what, timeout=PATIENCE):
        def checked():
            if failure := self.management.failure or self.downstream.failure:
                raise failure
            return condition()

        return wait_for(checked, what, timeout)

    def last_seen(self, name=None, namespace=WORKSPACE):
        return field(self.get("clusters", name or self.cluster, namespace), "status.agent.lastSeen")

    def wait_for_check_in(self, name=None, namespace=WORKSPACE):
        name = name or self.cluster
        before = self.last_seen(name, namespace)
        self.wait(
            lambda: self.last_seen(name, namespace) not in (None, before), f"{name} to check in"
        )

    def wait_until_settled(self):
        """Until every agent has checked in and every BundleDeployment is ready."""

        def settled():
            clusters = self.list("clusters", "")
            return clusters and all(
                field(each, "status.agent.lastSeen")
                and field(each, "status.summary.ready")
                and each["status"]["summary"]["ready"] == each["status"]["summary"]["desiredReady"]
                for each in clusters
            )

        self.wait(settled, "every cluster to be ready")

    def add_gitrepo(self, name, files, labels=None, **spec):
        """Commit the files to a new repository, and deploy its folder `app` to every cluster."""
        commit = self.git.commit(name, files)
        defaults = {
            "repo": self.git.url(name),
            "branch": "main",
            "paths": ["app"],
            "targets": [{"clusterSelector": {}}],
        }
        self.create(fleet_object("GitRepo", name, defaults | spec, labels=labels or {}))
        return commit

    def deploy_shop(self):
        files = {f"app/{name}.yaml": config_map(name, colour="red") for name in ("api", "web")}
        self.wait_until_deployed("shop-app", self.add_gitrepo("shop", files))

    def change_shop(self):
        """Commit something new, and return the commit's id."""
        # Go would read an id such as 12e34567 as a number.
        manifest = config_map("web", id=f"x{secrets.token_hex(4)}")
        return self.git.commit("shop", {"app/web.yaml": manifest})

    def deployment(self, bundle, cluster=None):
        """The BundleDeployment of a Bundle on a cluster, or None."""
        namespace = field(self.get("clusters", cluster or self.cluster), "status.namespace")
        return namespace and self.get("bundledeployments", bundle, namespace)

    def is_deployed(self, bundle, commit=None):
        found = self.deployment(bundle)
        return (
            field(found, "status.ready")
            and field(found, "status.nonModified")
            and found["status"].get("appliedDeploymentID") == found["spec"]["stagedDeploymentID"]
            and commit in (None, found["metadata"]["labels"].get("fleet.cattle.io/commit"))
        )

    def wait_until_deployed(self, bundle, commit=None):
        self.wait(lambda: self.is_deployed(bundle, commit), f"{bundle} to be deployed")

    def agent_log(self):
        return self.downstream.log(SYSTEM, "fleet-agent", "fleet-agent")
