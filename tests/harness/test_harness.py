"""Other tests are only as good as these promises of the harness."""

from datetime import UTC, datetime

import pytest

from tests.harness.api import Api, ApiError
from tests.harness.controlplane import write_kubeconfig
from tests.harness.crds import fleet_crds
from tests.harness.processes import wait_for

GITREPOS = "gitrepos.fleet.cattle.io"
LONG_AGO = "2021-02-03T04:05:06Z"


def gitrepo(name, state=None, **metadata):
    return {
        "apiVersion": "fleet.cattle.io/v1alpha1",
        "kind": "GitRepo",
        "metadata": {"namespace": "apps", "name": name, **metadata},
        "spec": {"repo": "https://git.example.com/apps"},
        "status": {"resources": [{"name": "web", "perClusterState": state or {}}]},
    }


def test_put_keeps_status_and_timestamps(management):
    times = {"creationTimestamp": LONG_AGO, "deletionTimestamp": LONG_AGO}
    management.put(gitrepo("web"))
    stored = management.put(gitrepo("web", {"ready": ["a/b"]}, finalizers=["a.b/c"], **times))
    assert times.items() <= stored["metadata"].items()
    assert stored["status"]["resources"][0]["perClusterState"] == {"ready": ["a/b"]}


def test_cached_reads_show_a_load_and_a_reset_at_once(management):
    url = management.api.resource(GITREPOS).url()
    system = management.api.get("namespaces", "", "kube-system")
    management.put_raw([gitrepo(f"repo-{number}") for number in range(600)])
    management.put_raw([{**system, "metadata": {"name": "kube-system", "uid": "other"}}])
    assert len(management.api.request("GET", url, resourceVersion=0)["items"]) == 600
    management.reset()
    assert management.api.request("GET", url, resourceVersion=0)["items"] == []
    restored = management.api.get("namespaces", "", "kube-system")
    assert restored["metadata"]["uid"] == system["metadata"]["uid"]


def test_the_new_gitrepo_crd_empties_and_refuses_the_old_list(management):
    old = gitrepo("web", [{"clusterId": "a/b"}])
    management.install_crds(
        [crd for crd in fleet_crds("v0.11.4") if "gitrepos" in str(crd["metadata"])]
    )
    assert management.put(old)["status"] == old["status"]
    management.install_crds(fleet_crds())
    stored = management.api.get(GITREPOS, "apps", "web")
    assert stored["status"]["resources"][0]["perClusterState"] == [{}]
    with pytest.raises(ApiError, match="422"):
        management.put(gitrepo("new", [{"clusterId": "a/b"}]))


def test_logs_come_through_the_api_server(management):
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "apps", "name": "web"}}
    management.put({**pod, "spec": {"containers": [{"name": "main", "image": "web"}]}})
    time = datetime(2021, 2, 3, tzinfo=UTC)
    management.kubelet.set_log("apps", "web", "main", ["one", (time, "two")])
    url = "/api/v1/namespaces/apps/pods/web/log"
    tail = management.api.request("GET", url, tailLines=1, timestamps="true")
    assert tail == "2021-02-03T00:00:00.000000000Z two\n"
    assert management.api.request("GET", url, limitBytes=2) == "on"
    with pytest.raises(ApiError, match=r"400.*previous terminated"):
        management.api.request("GET", url, previous="true")


def test_grants_and_the_audit_record_last_until_a_reset(management, tmp_path):
    alice = Api(management.server, management.ca_file, management.tokens["alice"])
    management.grant("alice", ["list"], [GITREPOS])
    assert alice.list(GITREPOS) == []
    path = write_kubeconfig(tmp_path / "config", {"a": management.context(certificate=True)})
    management.kubectl("--kubeconfig", path, "create", "namespace", "made")
    [event] = wait_for(management.audit, "the audit record")
    assert (event["user"]["username"], event["verb"]) == ("admin", "create")
    management.reset()
    assert management.audit() == []
    with pytest.raises(ApiError, match="403"):
        alice.list(GITREPOS)


def test_crds_can_be_removed(management):
    management.install_crds(fleet_crds(), only=True)
    with pytest.raises(ApiError, match="404"):
        management.api.request("GET", "/apis/management.cattle.io/v3/settings")
