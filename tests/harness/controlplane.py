"""A throwaway etcd and kube-apiserver on loopback, from the programs in $KUBEBUILDER_ASSETS."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import trustme
import urllib3
import yaml

from tests.harness import crds as definitions
from tests.harness.api import Api, ApiError
from tests.harness.kubelet import NODE, Kubelet
from tests.harness.processes import Process, free_ports, wait_for
from tests.harness.storage import Storage

# `admin` may do anything, and the others nothing until `grant`. The harness has a user of its
# own, so that the audit log shows only what the code under test did.
USERS = ("admin", "alice", "bob", "carol")
ROLES = Path(__file__).parents[2] / "docs" / "roles.yaml"
READS = ("get", "list", "watch")
SERVER_OWNED = ("uid", "creationTimestamp", "deletionTimestamp", "generation")
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "users": list(USERS)}, {"level": "None"}],
}


def program(name):
    """The path of one of Kubernetes' programs, or None."""
    folder = os.environ.get("KUBEBUILDER_ASSETS")
    return shutil.which(name, path=folder) if folder else None


def missing_programs(names=("etcd", "kube-apiserver", "kubectl")):
    return [name for name in names if not program(name)]


def write_kubeconfig(path, contexts):
    """Write `{name: plane.context(...)}` as a kubeconfig. The first context is the current one."""
    config = {"apiVersion": "v1", "kind": "Config", "current-context": next(iter(contexts))}
    for section in ("cluster", "user"):
        config[f"{section}s"] = [
            {"name": name, section: context[section]} for name, context in contexts.items()
        ]
    config["contexts"] = [
        {"name": name, "context": {"cluster": name, "user": name}} for name in contexts
    ]
    Path(path).write_text(yaml.safe_dump(config))
    Path(path).chmod(0o600)
    return Path(path)


class ControlPlane:
    """Use it as a context manager. `host` is a name for 127.0.0.1 to put in its URL."""

    def __init__(self, host="127.0.0.1", flags=()):
        self.host = host
        self.tokens = {user: secrets.token_hex(16) for user in ("harness", *USERS)}
        self.ca = trustme.CA()
        self._flags = flags
        self._processes = []
        self._crds = {}
        self._grants = []
        self._audit_start = 0

    def __enter__(self):
        self.directory = Path(tempfile.mkdtemp(prefix="controlplane-"))
        self.ca_file = self.directory / "ca.crt"
        self.kubelet = Kubelet(self.ca.issue_cert("127.0.0.1"))
        try:
            self._write_files()
            # Another process can take a port between our choosing and the server's binding it.
            for attempts_left in (2, 1, 0):
                try:
                    self._start()
                    break
                except ChildProcessError:
                    self._stop_processes()
                    if not attempts_left:
                        raise
            self.api.create(self.kubelet.node())
            self._storage.remember_baseline()
            self.kubeconfig = write_kubeconfig(self.directory / "admin", {"admin": self.context()})
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self._stop_processes()
        self.kubelet.stop()
        shutil.rmtree(self.directory, ignore_errors=True)

    def _stop_processes(self):
        while self._processes:
            self._processes.pop().stop()

    def _write_files(self):
        serving = self.ca.issue_cert(*{"127.0.0.1", "localhost", self.host})
        self.ca.cert_pem.write_to_path(self.ca_file)
        serving.cert_chain_pems[0].write_to_path(self.directory / "server.crt")
        serving.private_key_pem.write_to_path(self.directory / "server.key")
        trustme.CA().private_key_pem.write_to_path(self.directory / "accounts.key")
        (self.directory / "audit.yaml").write_text(yaml.safe_dump(AUDIT_POLICY))
        (self.directory / "tokens.csv").write_text(
            "".join(
                f"{token},{user},{user}{',system:masters' * (user in ('harness', 'admin'))}\n"
                for user, token in self.tokens.items()
            )
        )

    def _start(self):
        client_port, peer_port, self.port = free_ports(3)
        etcd, peer = f"http://127.0.0.1:{client_port}", f"http://127.0.0.1:{peer_port}"
        self.server = f"https://{self.host}:{self.port}"
        self.api = Api(f"https://127.0.0.1:{self.port}", self.ca_file, self.tokens["harness"])
        self._storage = Storage(etcd, self.api)
        self.spawn(
            "etcd",
            f"--data-dir=etcd-{client_port}",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
            "--max-txn-ops=1000",
            "--max-request-bytes=10000000",
        )
        self.spawn(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--storage-media-type=application/json",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--client-ca-file=ca.crt",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--disable-admission-plugins=ServiceAccount",
            "--allow-privileged",
            "--audit-policy-file=audit.yaml",
            "--audit-log-path=audit.log",
            "--audit-log-maxsize=10000",
            *self._flags,
        )
        wait_for(self._ready, "the API server to start", timeout=240)

    @contextmanager
    def api_server_down(self):
        """It is killed, and then started again on the same port. etcd stays."""
        server = self._processes[1]
        server.stop()
        yield
        self._processes[1] = Process(server.command, server.log, cwd=self.directory)
        wait_for(self._answers, "the API server to start again", timeout=240)

    def _answers(self):
        with suppress(ApiError, urllib3.exceptions.HTTPError):
            return self.api.list("namespaces")

    def spawn(self, name, *flags):
        """Run one of Kubernetes' programs in this plane's folder, until the plane stops."""
        log = self.directory / f"{name}.log"
        self._processes.append(Process([program(name), *flags], log, cwd=self.directory))

    def _ready(self):
        for process in self._processes:
            if process.exit_code is not None:
                raise ChildProcessError(f"{process.log.stem} stopped:\n{process.tail()}")
        try:
            self.api.request("GET", "/readyz")
            return len(self.api.list("namespaces")) == 4
        except (ApiError, urllib3.exceptions.HTTPError):
            return False

    def context(self, user="admin", *, certificate=False):
        """A kubeconfig's `cluster` and `user`, for `write_kubeconfig`. Change them freely."""
        credentials = {"token": self.tokens[user]}
        if certificate:
            group = "system:masters" if user == "admin" else "users"
            issued = self.ca.issue_cert(user, common_name=user, organization_name=group)
            credentials = {
                "client-certificate-data": encoded(issued.cert_chain_pems[0]),
                "client-key-data": encoded(issued.private_key_pem),
            }
        cluster = {"server": self.server, "certificate-authority-data": encoded(self.ca.cert_pem)}
        return {"cluster": cluster, "user": credentials}

    def kubectl(self, *arguments, stdin=None):
        """Run kubectl as `admin` and return what it prints."""
        done = subprocess.run(
            [program("kubectl"), *map(str, arguments)],
            env={"KUBECONFIG": str(self.kubeconfig), "HOME": str(self.directory)},
            input=stdin or "",
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, f"kubectl {arguments}: {done.stderr}"
        return done.stdout

    def audit(self, *, reads=False):
        """The server's record of what USERS have asked since the last reset."""
        with (self.directory / "audit.log").open("rb") as file:
            file.seek(self._audit_start)
            events = [json.loads(line) for line in file if line.endswith(b"\n")]
        return [event for event in events if reads or event["verb"] not in READS]

    def grant(self, user, verbs, resources, namespace=""):
        """Allow, say, `["get"]` on `["pods/log", "gitrepos.fleet.cattle.io/status"]`."""
        rules = []
        for resource in resources:
            name, slash, subresource = resource.partition("/")
            plural, _, group = name.partition(".")
            groups = ["*"] if name == "*" else [group]
            rules.append(
                {"verbs": verbs, "apiGroups": groups, "resources": [plural + slash + subresource]}
            )
        self._grant_rules(user, rules, namespace)

    def grant_roles(self, user, roles):
        """Give some of the documented roles: `reader`, `secrets` and `fixer`."""
        rules = documented_rules()
        self._grant_rules(user, [rule for role in roles for rule in rules[f"fleetmedic-{role}"]])

    def _grant_rules(self, user, rules, namespace=""):
        # A verb of its own shows when the authorizer has seen, or forgotten, this very grant.
        name = f"grant-{secrets.token_hex(4)}"
        rules.append({"verbs": [name], "apiGroups": [""], "resources": ["grants"]})
        common = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": name}}
        self.api.create({**common, "kind": "ClusterRole", "rules": rules})
        binding = {
            **common,
            "kind": "RoleBinding" if namespace else "ClusterRoleBinding",
            "metadata": {"name": name, "namespace": namespace},
            "roleRef": {"kind": "ClusterRole", "name": name},
            "subjects": [{"kind": "User", "name": user}],
        }
        self.api.create(binding)
        attributes = {"verb": name, "resource": "grants", "namespace": namespace}
        self._grants.append({"user": user, "resourceAttributes": attributes})
        wait_for(lambda: self._allowed(self._grants[-1]), f"{user}'s new rights")

    def _allowed(self, question):
        review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview"}
        return self.api.create({**review, "metadata": {}, "spec": question})["status"]["allowed"]

    def install_crds(self, crds, *, only=False):
        """Create or upgrade CRDs; with `only`, remove all others. Unchanged ones cost nothing."""
        wanted = {crd["metadata"]["name"]: crd for crd in crds}
        if only and (unwanted := self._crds.keys() - wanted.keys()):
            definitions.uninstall(self.api, [self._crds.pop(name) for name in unwanted])
        if changed := [crd for name, crd in wanted.items() if self._crds.get(name) != crd]:
            definitions.install(self.api, changed)
            self._crds.update(wanted)

    def put(self, obj):
        """Create or replace an object as kubectl prints it, and return what is stored.

        The API validates it. Its status, uid, generation and timestamps are kept as given,
        and a missing namespace is created.
        """
        obj = scheduled(obj)
        resource, given = self.api.resource_of(obj), obj["metadata"]
        where = (resource.name, given.get("namespace", ""), given["name"])
        if resource.namespaced and not self.api.get("namespaces", "", where[1]):
            self.api.create(
                {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": where[1]}}
            )
        ignored = (*SERVER_OWNED, "resourceVersion", "deletionGracePeriodSeconds")
        metadata = {key: value for key, value in given.items() if key not in ignored}
        kept = {key: given[key] for key in SERVER_OWNED if key in given}
        if old := self.api.get(*where):
            stored = self._replace(old, {**obj, "metadata": metadata})
            kept = {key: old["metadata"][key] for key in ("uid", "creationTimestamp")} | kept
        else:
            stored = self.api.create({**obj, "metadata": metadata})
        if "status" in obj and stored.get("status") != obj["status"]:
            if resource.name == "namespaces":  # Its phase is only valid with the timestamp.
                stored["status"] = obj["status"]
            else:
                stored = self.api.replace({**stored, "status": obj["status"]}, "status")
        if not kept.items() <= stored["metadata"].items():
            self.put_raw([{**stored, "metadata": {**stored["metadata"], **kept}}])
        return self.api.get(*where)

    def _replace(self, old, new):
        inherited = ("resourceVersion", "deletionTimestamp", "deletionGracePeriodSeconds")
        metadata = {key: old["metadata"][key] for key in inherited if key in old["metadata"]}
        if new["kind"] in ("Pod", "Job"):  # Their specs are immutable.
            self.remove_raw([old])
            return self.api.create(new)
        return self.api.replace({**new, "metadata": {**new["metadata"], **metadata}})

    def put_raw(self, objects):
        """Create or replace many objects at once, unvalidated. No namespace is created."""
        objects = [scheduled(obj) for obj in objects]
        given = {obj["metadata"]["name"] for obj in objects if obj["kind"] == "Node"}
        nodes = {obj["spec"]["nodeName"] for obj in objects if obj["kind"] == "Pod"}
        nodes -= {*given, NODE, "", None}
        self._storage.put([*objects, *map(self.kubelet.node, nodes)])

    def remove_raw(self, objects):
        """Make objects vanish, whatever their finalizers and contents."""
        self._storage.remove(objects)

    def reset(self):
        """Wipe every object but the CRDs, the pod logs and the audit record."""
        self._storage.reset()
        self.kubelet.clear()
        while self._grants:
            wait_for(lambda: not self._allowed(self._grants[-1]), "rights to be withdrawn")
            self._grants.pop()
        self._audit_start = (self.directory / "audit.log").stat().st_size


@cache
def documented_rules():
    return {r["metadata"]["name"]: r["rules"] for r in yaml.safe_load_all(ROLES.read_text())}


def scheduled(obj):
    """Only a pod on a node has logs. An explicit empty `nodeName` leaves it unscheduled."""
    if obj["kind"] != "Pod":
        return obj
    return {**obj, "spec": {"nodeName": NODE, **obj.get("spec", {})}}


def encoded(pem):
    return base64.b64encode(pem.bytes()).decode()
