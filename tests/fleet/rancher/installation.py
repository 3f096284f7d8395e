"""Rancher on the management cluster. It installs Fleet itself, and imports the downstream one."""

import contextlib
import json
import secrets
import shutil
import socket
import time
from functools import partial

import urllib3
import yaml

from tests.fleet.lab.cluster import Cluster
from tests.fleet.lab.installation import CLUSTER, SYSTEM, Installation, core_object, field
from tests.fleet.lab.network import HTTPS_PORT, RANCHER, Link, hang_up, in_background, serve
from tests.fleet.rancher import charts, images
from tests.fleet.rancher.charts import NAMESPACE
from tests.harness.api import ApiError
from tests.harness.controlplane import AUDIT_POLICY, write_kubeconfig

URL = f"https://{RANCHER}:{HTTPS_PORT}"
MANAGEMENT_CLUSTERS = "clusters.management.cattle.io"
SETTINGS = "settings.management.cattle.io"
EXTENSION, EXTENSION_ADDRESS = "imperative-api-extension", ("127.0.2.11", 6666)
_AGGREGATION = (
    "--service-cluster-ip-range=127.0.2.0/24",
    "--requestheader-client-ca-file=ca.crt",
    "--requestheader-allowed-names=front-proxy",
    "--requestheader-username-headers=X-Remote-User",
    "--requestheader-group-headers=X-Remote-Group",
    "--requestheader-extra-headers-prefix=X-Remote-Extra-",
    "--proxy-client-cert-file=front-proxy.pem",
    "--proxy-client-key-file=front-proxy.pem",
)
_WRITES = ["create", "update", "patch", "delete", "deletecollection"]


class RancherCluster(Cluster):
    """It serves Rancher's extension API, and records the writes that Rancher passes on."""

    def _write_files(self):
        super()._write_files()
        client = self.ca.issue_cert("front-proxy", common_name="front-proxy")
        client.private_key_and_cert_chain_pem.write_to_path(self.directory / "front-proxy.pem")
        policy = AUDIT_POLICY | {"rules": [{"level": "Metadata", "verbs": _WRITES}]}
        (self.directory / "audit.yaml").write_text(yaml.safe_dump(policy))
        self.server = self.url
        write_kubeconfig(self.directory / "for-helm", {"helm": self.context("harness")})

    def asked_by_fleetmedic(self):
        """The resource of each request so far that was not a plain read."""
        own = (each for each in self.audit() if each.get("userAgent") == "fleetmedic")
        return [each["objectRef"]["resource"] for each in own]


class RancherInstallation(Installation):
    """It starts as a new Rancher does: without a server-url, and with only the cluster `local`."""

    downstream_flags = ()

    def __init__(self):
        super().__init__(images.FLEET)
        self._password, self._token = secrets.token_hex(12), None

    def _new_cluster(self, host):
        cluster = RancherCluster(host, self.routes, _AGGREGATION)
        cluster.program_for = partial(self._program_for, cluster)
        return cluster

    def _program_for(self, cluster, container):
        if container["name"] in ("rancher", "cluster-register"):
            # In dev mode the Lease of an earlier pod would last for 45 hours.
            cluster.api.delete("leases.coordination.k8s.io", "kube-system", "cattle-controllers")
        files = {"kubeconfig": cluster.directory / "for-helm", "authority": self.directory / "ca"}
        return images.program_for(container, **files)

    @contextlib.contextmanager
    def workstation(self):
        """It can reach Rancher, and nothing else."""
        handover = self.directory / f"{secrets.token_hex(4)}.sock"
        link = Link(handover, self.routes, [(RANCHER, HTTPS_PORT)])
        sandbox = [shutil.which("bwrap"), "--unshare-net", "--dev-bind", "/", "/"]
        for name in ("hosts", "nsswitch.conf"):
            sandbox += ["--ro-bind", self.management.etc / name, f"/etc/{name}"]
        with contextlib.closing(link):
            yield [*sandbox, *link.entrance()]

    def install(self):
        charts.publish(self)
        self.routes[RANCHER, HTTPS_PORT] = self._expose(443)
        self.routes[images.INTERNAL] = self._expose(444)
        self._expose(EXTENSION_ADDRESS[1], EXTENSION_ADDRESS)
        self.management.kubectl("create", "-f", images.folder() / "cluster-api")
        self.create(core_object("Namespace", NAMESPACE), *_extension_service())
        self.create(*charts.rancher_objects(self, RANCHER, self._password))
        self.wait(lambda: self._quietly(self.setting, "cacerts"), "Rancher's CA")
        (self.directory / "ca").write_text(self.setting("cacerts") + "\n")
        self.wait(lambda: self._quietly(self.last_seen, "local", "fleet-local"), "the local agent")
        self._token = self.log_in("admin", self._password)
        self.kubeconfig = self.download_kubeconfig("local")

    def _expose(self, port, address=("127.0.0.1", 0)):
        """Does what a Service does: leads from a port on loopback to Rancher's pod."""
        listener = socket.create_server(address)
        self._stack.callback(listener.close)
        self._stack.callback(hang_up, listener)
        in_background(serve, listener, partial(self._dial_rancher, port))
        return listener.getsockname()[1]

    def _dial_rancher(self, port):
        containers = (each for pod in self.management.pods for each in pod.containers)
        running = [x for x in containers if x.name == "rancher" and x.has_process and x.link.pid]
        return running[-1].link.connect(port)

    def _quietly(self, read, *arguments):
        """None while the kind is not served yet."""
        self.management.api.forget_discovery()
        with contextlib.suppress(ApiError, LookupError):
            return read(*arguments)

    def setting(self, name):
        return field(self.management.api.get(SETTINGS, "", name), "value")

    def set_setting(self, name, value):
        self.management.api.patch(SETTINGS, "", name, {"value": value})

    def ask(self, method, path, body=None, token=None):
        """A request to Rancher. The first by a new name fails, while its certificate is renewed."""
        pool = urllib3.HTTPSConnectionPool(
            "127.0.0.1",
            self.routes[RANCHER, HTTPS_PORT],
            ca_certs=self.directory / "ca",
            server_hostname=RANCHER,
            timeout=60,
            retries=False,
        )
        headers = {"Host": f"{RANCHER}:{HTTPS_PORT}"}
        if token := token or self._token:
            headers["Authorization"] = f"Bearer {token}"

        def answered():
            with contextlib.suppress(urllib3.exceptions.HTTPError):
                answer = pool.request(method, path, json=body, headers=headers)
                return answer.status < 500 and answer

        with pool:
            answer = self.wait(answered, f"Rancher to answer {path}", 90)
        assert answer.status < 300, f"{path}: {answer.status} {answer.data[:500]}"
        return answer

    def log_in(self, user, password):
        login = {"username": user, "password": password}
        return self.ask("POST", "/v3-public/localProviders/local?action=login", login).json()[
            "token"
        ]

    def download_kubeconfig(self, cluster_id, token=None):
        """The file that Rancher's UI hands out."""
        answer = self.ask("POST", f"/v3/clusters/{cluster_id}?action=generateKubeconfig", {}, token)
        path = self.directory / f"{cluster_id}-{secrets.token_hex(4)}.yaml"
        path.write_text(answer.json()["config"])
        return path

    def kubeconfig_with_token(self, token):
        config = yaml.safe_load(self.kubeconfig.read_text())
        config["users"][0]["user"]["token"] = token
        path = self.directory / f"{secrets.token_hex(4)}.yaml"
        path.write_text(yaml.safe_dump(config))
        return path

    def scoped_token(self, cluster_id):
        wanted = {"type": "token", "clusterId": cluster_id}
        return self.ask("POST", "/v3/tokens", wanted).json()["token"]

    def kubeconfig_of_workspace_user(self, workspace):
        """Rancher gives the creator of a workspace its rights there, and no others."""
        login = {"username": f"dev-{secrets.token_hex(2)}", "password": secrets.token_hex(12)}
        user = self.ask("POST", "/v3/users", {"type": "user", **login}).json()["id"]
        self.ask("POST", "/v3/globalrolebindings", {"globalRoleId": "user-base", "userId": user})
        patch = {"metadata": {"annotations": {"field.cattle.io/creatorId": user}}}
        self.management.api.patch("fleetworkspaces.management.cattle.io", "", workspace, patch)
        bindings = partial(self.management.api.list, "rolebindings.rbac.authorization.k8s.io")
        self.wait(lambda: user in str(bindings(workspace)), "the user's rights")
        return self.kubeconfig_with_token(self.log_in(*login.values()))

    def configuration(self):
        config_map = self.management.api.get("configmaps", SYSTEM, "fleet-controller")
        return json.loads(config_map["data"]["config"])

    def wait_for_restart(self):
        """Until the pod of the Deployment's newest version runs Rancher's controllers."""

        def restarted():
            rancher = self.management.api.get("deployments.apps", NAMESPACE, "rancher")
            is_newest = (
                rancher["status"].get("observedGeneration") == rancher["metadata"]["generation"]
            )
            log = self.management.log(NAMESPACE, "rancher", "rancher")
            return (
                is_newest and rancher["status"].get("updatedReplicas") and "startup complete" in log
            )

        self.wait(restarted, "Rancher to restart")
        self.ask("GET", "/ping")

    def create_cluster(self):
        """Rancher chooses the id, which also becomes the name of the Fleet Cluster."""
        wanted = {"type": "cluster", "name": CLUSTER, "labels": {"env": "prod"}}
        self.cluster = self.ask("POST", "/v3/clusters", wanted).json()["id"]

    def apply_import_manifest(self):
        def token():
            listed = self.ask("GET", f"/v3/clusters/{self.cluster}/clusterregistrationtokens")
            return next((each.get("token") for each in listed.json()["data"]), None)

        path = f"/v3/import/{self.wait(token, 'a registration token')}_{self.cluster}.yaml"
        self.downstream.kubectl("apply", "-f", "-", stdin=self.ask("GET", path).data.decode())

    def register(self):
        self.set_setting("server-url", URL)
        self.create_cluster()
        self.apply_import_manifest()
        self.wait_for_check_in()

    def rancher_condition(self, kind):
        conditions = field(
            self.management.api.get(MANAGEMENT_CLUSTERS, "", self.cluster), "status.conditions"
        )
        return next((each for each in conditions or () if each["type"] == kind), {})

    def wait_for_helm(self):
        """Until Rancher has finished upgrading Fleet's chart."""

        def idle():
            pods = self.management.api.list("pods", NAMESPACE)
            statuses = (x for pod in pods for x in field(pod, "status.containerStatuses") or ())
            return all("terminated" in x["state"] for x in statuses if x["name"] == "helm")

        self._wait_until_it_holds(idle, "Rancher's Helm operations to end", 10)

    def wait_for_steady_tunnel(self):
        def connected():
            return self.rancher_condition("Connected")["status"] == "True"

        self._wait_until_it_holds(connected, "the tunnel to stay up", 45)

    def _wait_until_it_holds(self, condition, what, seconds):
        def holds():
            return all(condition() and not time.sleep(1) for _ in range(seconds))

        self.wait(holds, what)

    def scale_cluster_agent(self, replicas):
        patch = {"spec": {"replicas": replicas}}
        self.downstream.api.patch("deployments.apps", NAMESPACE, "cattle-cluster-agent", patch)


def _extension_service():
    """The API server dials the Service's address, but only if the Service has an endpoint."""
    address, port = EXTENSION_ADDRESS
    ports = [{"port": port}]
    yield core_object("Service", EXTENSION, NAMESPACE, spec={"clusterIP": address, "ports": ports})
    yield {
        "apiVersion": "discovery.k8s.io/v1",
        "kind": "EndpointSlice",
        "metadata": {
            "name": EXTENSION,
            "namespace": NAMESPACE,
            "labels": {"kubernetes.io/service-name": EXTENSION},
        },
        "addressType": "IPv4",
        # An address for documentation. The API forbids loopback here, and nothing dials it.
        "endpoints": [{"addresses": ["192.0.2.1"], "conditions": {"ready": True}}],
        "ports": [{"name": "", "port": port}],
    }
