"""One set of expectations for the sandbox and for a real server."""

from datetime import UTC, datetime

import pytest

from kube.access import LogLine, Write
from kube.errors import Conflict, Forbidden, NoSuchLog, NotFound, NotInstalled, Rejected
from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from kube.managed_fields import owned_fields
from kube.objects import Ref, ref_of
from kube.sandbox import Sandbox
from tests.harness.controlplane import write_kubeconfig
from tests.kube.live.objects import APPLIED, deployment, gitrepo, pod, secret, write_to

REPO = ref_of(gitrepo())
LABEL = {"metadata": {"labels": {"tier": "web"}}}
NOON = datetime(2026, 3, 1, 12, 0, 0, 250000, tzinfo=UTC)
CHANGES = {"merge": LABEL, "replace-status": {"status": {"commit": "def"}}, "delete": {}}


class Simulated:
    def __init__(self):
        self.reader = Sandbox("test")
        self.reader.install_group("fleet.cattle.io")
        self.writer = self.reader.writer()
        self.put, self.stored, self.set_log = self.reader.put, self.reader.peek, self.reader.set_log

    def remove(self, obj):
        self.reader.remove(ref_of(obj))

    def allow_only_reading_pods(self):
        for resource in ("secrets", "pods/log", REPO.resource, f"{REPO.resource}/status"):
            self.reader.forbid(resource)
        self.reader.forbid("pods", ["patch", "delete"])


class Real:
    def __init__(self, plane, folder):
        self._plane, self._folder = plane, folder
        self.put, self.set_log = plane.put, plane.kubelet.set_log
        self._become("admin")

    def _become(self, user):
        file = write_kubeconfig(self._folder / user, {"test": self._plane.context(user)})
        connection = Connection(Kubeconfig.load(str(file)).select(), timeout=60)
        self.reader, self.writer = connection.reader, connection.writer()

    def stored(self, ref):
        return self._plane.api.get(*ref)

    def remove(self, obj):
        self._plane.remove_raw([obj])

    def allow_only_reading_pods(self):
        self._plane.grant("alice", ["get", "list"], ["pods"])
        self._become("alice")


@pytest.fixture(params=["sandbox", "server"])
def cluster(request, tmp_path):
    if request.param == "sandbox":
        return Simulated()
    return Real(request.getfixturevalue("management"), tmp_path)


def send(cluster, ref, method, body, **options):
    return cluster.writer.send(write_to(cluster.reader.get(ref), method, body), **options)


def test_objects_come_with_their_kind_and_without_copies_of_themselves(cluster):
    for obj in (gitrepo(), deployment()):
        obj["metadata"]["annotations"] = {APPLIED: "{}", "note": "kept"}
        cluster.put(obj)
        ref = ref_of(obj)
        got = cluster.reader.get(ref)
        assert (got["apiVersion"], got["kind"]) == (obj["apiVersion"], obj["kind"])
        assert got["metadata"]["annotations"] == {"note": "kept"}
        assert "managedFields" not in got["metadata"]
        assert got["metadata"].keys() == cluster.stored(ref)["metadata"].keys() - {"managedFields"}
        assert cluster.reader.find(ref.resource) == [got]


def test_find_selects_and_sorts(cluster):
    for namespace, name, tier in [("a-b", "x", "web"), ("a", "z", "db"), ("a", "y", "web")]:
        cluster.put(gitrepo(name, namespace, labels={"tier": tier}))

    def paths(*arguments):
        return [ref_of(each).path for each in cluster.reader.find(REPO.resource, *arguments)]

    assert paths() == ["a/y", "a/z", "a-b/x"]
    assert paths("a") == ["a/y", "a/z"]
    assert paths("", "tier=web") == ["a/y", "a-b/x"]
    assert paths("a", "tier notin (web, cache),!canary") == ["a/z"]
    assert paths("nowhere") == paths("a/gitrepos/y") == paths("..") == []
    with pytest.raises(Rejected):
        paths("", "tier in (")


def test_absent_is_not_the_same_as_not_installed(cluster):
    with pytest.raises(NotFound, match=f"^not found: {REPO.resource} shop/app$"):
        cluster.reader.get(REPO)
    with pytest.raises(NotInstalled, match=r"^not installed: widgets\.example\.com$"):
        cluster.reader.get(Ref("widgets.example.com", "shop", "app"))
    with pytest.raises(NotInstalled):
        cluster.reader.find("widgets.example.com")


def test_a_name_is_never_read_as_part_of_a_url(cluster):
    cluster.put(gitrepo())
    for name in ["", ".", "..", "app/status", "app?x=1", "app#", "%61pp", "a pp", "ápp", "app\n"]:
        with pytest.raises(NotFound):
            cluster.reader.get(REPO._replace(name=name))
    for namespace in ["", "shop/gitrepos/app?", "../namespaces/shop"]:
        with pytest.raises(NotFound):
            cluster.reader.get(REPO._replace(namespace=namespace))


def test_secrets_have_no_values(cluster):
    cluster.put(secret())
    got = cluster.reader.get(ref_of(secret()))
    assert got["keys"] == ["password"]
    assert "data" not in got
    assert "annotations" not in got["metadata"]
    metadata = {"name": "login", "namespace": "shop"}
    listed = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": "Opaque"}
    assert cluster.reader.find("secrets", "shop") == [listed]
    assert cluster.reader.find("secrets", "shop", "tier=web") == []
    assert "data" not in send(cluster, ref_of(secret()), "merge", LABEL, dry_run=True).result
    with pytest.raises(Rejected):
        cluster.reader.find("secrets")


def test_logs(cluster):
    lines = [LogLine(NOON, text) for text in ("one", "", "  two \x1b[31m", "thrée")]
    cluster.put(pod())
    cluster.set_log("shop", "web", "main", lines)
    cluster.set_log("shop", "web", "init", lines[:1], previous=True)
    logs = cluster.reader.logs
    assert logs("shop", "web", "main") == lines
    assert logs("shop", "web", "main", tail=2) == lines[2:]
    assert logs("shop", "web", "main", tail=0) == logs("shop", "web", "init") == []
    assert logs("shop", "web", "init", previous=True) == lines[:1]
    with pytest.raises(NoSuchLog):
        logs("shop", "web", "main", previous=True)
    with pytest.raises(NoSuchLog):
        logs("shop", "web", "no-such-container")
    with pytest.raises(NotFound):
        logs("shop", "gone", "main")


def test_permissions(cluster):
    cluster.put(pod())
    cluster.put(gitrepo())
    patch = write_to(cluster.reader.get(REPO), "merge", LABEL)
    assert cluster.reader.can("update", REPO, "status")
    cluster.allow_only_reading_pods()
    reader, web = cluster.reader, ref_of(pod())
    assert reader.can("get", web)
    assert not reader.can("get", web, "log")
    assert not reader.can("delete", web)
    with pytest.raises(Forbidden, match=r"^forbidden: list secrets in shop$"):
        reader.find("secrets", "shop")
    with pytest.raises(Forbidden, match=r"^forbidden: get secrets absent in shop$"):
        reader.get(Ref("secrets", "shop", "absent"))
    with pytest.raises(Forbidden, match=r"^forbidden: get pods/log web in shop$"):
        reader.logs("shop", "web", "main")
    with pytest.raises(Forbidden, match=f"^forbidden: patch {REPO.resource} app in shop$"):
        cluster.writer.send(patch, dry_run=True)


def test_identity_and_version(cluster):
    assert cluster.reader.username().endswith("admin")
    assert cluster.reader.version().startswith("v1.")


def test_only_a_change_moves_the_version_and_only_the_spec_moves_the_generation(cluster):
    cluster.put(gitrepo())
    first = cluster.reader.get(REPO)["metadata"]
    labelled = send(cluster, REPO, "merge", LABEL).result["metadata"]
    assert labelled["resourceVersion"] != first["resourceVersion"]
    assert labelled["generation"] == first["generation"]
    assert send(cluster, REPO, "merge", LABEL).result["metadata"] == labelled
    patch = {"spec": {"branch": None, "paused": True}, "metadata": {"labels": {"tier": None}}}
    result = send(cluster, REPO, "merge", patch).result
    assert result == cluster.reader.get(REPO)
    assert result["spec"] == {"repo": gitrepo()["spec"]["repo"], "paused": True}
    assert result["metadata"]["generation"] == first["generation"] + 1
    assert "labels" not in result["metadata"]


@pytest.mark.parametrize("method", CHANGES)
def test_a_dry_run_stores_nothing(cluster, method):
    cluster.put(gitrepo())
    before = cluster.reader.get(REPO)
    preview = send(cluster, REPO, method, CHANGES[method], dry_run=True).result
    assert cluster.reader.get(REPO) == before
    result = send(cluster, REPO, method, CHANGES[method]).result
    if method == "delete":
        assert preview is result is cluster.stored(REPO) is None
    else:
        assert preview["metadata"].pop("resourceVersion") == before["metadata"]["resourceVersion"]
        del result["metadata"]["resourceVersion"]
        assert preview == result


@pytest.mark.parametrize("method", CHANGES)
def test_a_write_applies_only_to_the_object_that_was_read(cluster, method):
    cluster.put(gitrepo())
    stale = write_to(cluster.reader.get(REPO), method, CHANGES[method])
    now = send(cluster, REPO, "merge", {"spec": {"paused": True}}).result
    uid, version = now["metadata"]["uid"], now["metadata"]["resourceVersion"]
    pairs = [(uid, stale.resource_version), ("another", version), ("", version), (uid, "")]
    for pair in pairs:
        for dry_run in (True, False):
            with pytest.raises(Conflict):
                cluster.writer.send(Write(REPO, *pair, method, stale.body), dry_run=dry_run)
    assert cluster.reader.get(REPO) == now
    cluster.remove(gitrepo())
    with pytest.raises(NotFound):
        cluster.writer.send(stale)
    cluster.put(gitrepo())
    with pytest.raises(Conflict):
        cluster.writer.send(stale)


def test_status_and_the_rest_are_written_apart(cluster):
    cluster.put(gitrepo())
    patched = send(cluster, REPO, "merge", {"status": {"commit": "ignored"}}).result
    assert patched["status"]["commit"] == "abc"
    body = {**patched, "spec": {"repo": "ignored"}, "status": {"commit": "def"}}
    replaced = send(cluster, REPO, "replace-status", body).result
    assert (replaced["spec"], replaced["status"]["commit"]) == (patched["spec"], "def")


def test_a_status_write_keeps_the_annotations_that_readers_hide(cluster):
    obj = deployment()
    obj["metadata"]["annotations"] = {APPLIED: "{}"}
    cluster.put(obj)
    body = {**cluster.reader.get(ref_of(obj)), "status": {"replicas": 2}}
    assert send(cluster, ref_of(obj), "replace-status", body).result["status"] == {"replicas": 2}
    assert cluster.stored(ref_of(obj))["metadata"]["annotations"] == {APPLIED: "{}"}


def test_a_kind_without_the_subresource_takes_no_status_write(cluster):
    obj = {"apiVersion": "management.cattle.io/v3", "kind": "Cluster", "metadata": {"name": "c-1"}}
    cluster.put(obj)
    assert send(cluster, ref_of(obj), "merge", {"status": {"a": 1}}).result["status"] == {"a": 1}
    with pytest.raises(Rejected, match="no status subresource"):
        send(cluster, ref_of(obj), "replace-status", {"status": {"a": 2}})


def test_a_strategic_patch_merges_by_name(cluster):
    cluster.put(deployment())

    def env_after(entry):
        containers = [{"name": "main", "env": [entry]}]
        patch = {"spec": {"template": {"spec": {"containers": containers}}}}
        result = send(cluster, ref_of(deployment()), "strategic", patch).result
        sidecar, main = result["spec"]["template"]["spec"]["containers"]
        assert (sidecar["name"], main["image"]) == ("sidecar", "web:1")
        return [(each["name"], each["value"]) for each in main["env"]]

    assert env_after({"name": "B", "value": "2"}) == [("B", "2"), ("A", "1")]
    assert env_after({"name": "A", "value": "3"}) == [("B", "2"), ("A", "3")]
    assert env_after({"name": "B", "$patch": "delete"}) == [("A", "3")]


def test_impossible_writes_are_rejected(cluster):
    cluster.put(gitrepo())
    for method, body in [
        ("strategic", LABEL),
        ("merge", {"metadata": {"name": "other"}}),
        ("merge", {"metadata": None}),
    ]:
        with pytest.raises(Rejected):
            send(cluster, REPO, method, body)


def test_a_finalizer_delays_a_delete(cluster):
    cluster.put(gitrepo(finalizers=["example.com/hold"]))
    assert send(cluster, REPO, "delete", {}).result is None
    assert cluster.reader.get(REPO)["metadata"]["deletionTimestamp"]


def test_a_write_takes_over_the_fields_that_it_changes(cluster):
    cluster.put(gitrepo())

    def owned(body):
        send(cluster, REPO, "merge", body)
        return owned_fields(cluster.reader.managed_fields(REPO)).get("fleetmedic", set())

    assert owned({"spec": {"paused": True}}) == {"spec.paused"}
    assert owned(LABEL) == {"spec.paused", "metadata.labels.tier"}
    assert owned({"spec": {"paused": None}}) == {"metadata.labels.tier"}
