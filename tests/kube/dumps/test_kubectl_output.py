"""What the real kubectl prints, and what each form of it proves."""

import io
import json
import shutil
from datetime import UTC, datetime

import pytest

from kube.dumps import PartialList, open_dumps
from kube.errors import ConfigError, NotCaptured, NotFound
from kube.objects import Ref
from kube.stripping import strip_secrets
from tests.kube.dumps.builders import as_bytes, listing, names, obj, save

REPOS = "gitrepos.fleet.cattle.io"


def opened(content):
    return open_dumps(["-"], stdin=io.BytesIO(as_bytes(content)))


@pytest.fixture
def cluster(management):
    spec = {"containers": [{"name": "main", "image": "a"}, {"name": "side", "image": "b"}]}
    for each in [
        obj("Pod", "shop/web", {"app": "web"}, spec=spec),
        obj("Pod", "shop/db", {"app": "db"}, spec=spec),
        obj("GitRepo", "shop/apps", spec={"repo": "https://example.com/zoë", "branch": "1.10"}),
        obj("GitRepo", "lab/tools", spec={"repo": "https://example.com/a", "branch": "on"}),
        obj("Secret", "shop/git", stringData={"password": "canary"}),
    ]:
        management.put(each)
    return management


def test_lists_read_alike_in_every_format_and_encoding(cluster):
    as_json = cluster.kubectl("get", "gitrepos,secrets", "-A", "-o", "json")
    as_yaml = cluster.kubectl("get", "gitrepos,secrets", "-A", "-o", "yaml")
    *repos, secret = map(strip_secrets, json.loads(as_json)["items"])
    for text in (as_json, as_yaml):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            dump = opened(text.replace("\n", "\r\n").encode(encoding))
            assert dump.find(REPOS) == repos
            assert dump.get(Ref("secrets", "shop", "git")) == secret
            assert dump.warnings == []
    assert not isinstance(dump.find(REPOS), PartialList)
    assert dump.find("secrets", "lab") == []
    with pytest.raises(NotFound):
        dump.get(Ref("secrets", "lab", "git"))
    with pytest.raises(NotCaptured, match="not in the dump: pods"):
        dump.find("pods")


def test_a_list_of_one_namespace_says_nothing_of_others(cluster):
    dump = opened(cluster.kubectl("get", "gitrepos", "-n", "shop", "-o", "yaml"))
    assert isinstance(dump.find(REPOS), PartialList)
    assert names(dump.find(REPOS)) == names(dump.find(REPOS, "shop")) == ["apps"]
    with pytest.raises(NotFound):
        dump.get(Ref(REPOS, "shop", "other"))
    with pytest.raises(NotCaptured):
        dump.get(Ref(REPOS, "lab", "tools"))
    with pytest.raises(NotCaptured):
        dump.find(REPOS, "lab")


def test_a_list_that_a_selector_may_have_narrowed_proves_no_absence(cluster):
    dump = opened(cluster.kubectl("get", "pods", "-n", "shop", "-l", "app=web", "-o", "yaml"))
    assert type(dump.find("pods", "shop", "app=web")) is list
    assert type(dump.find("pods", "shop")) is PartialList
    for namespace in ("shop", ""):
        with pytest.raises(NotCaptured):
            dump.find("pods", namespace, "app=db")
    with pytest.raises(NotCaptured):
        dump.get(Ref("pods", "shop", "db"))


def test_a_single_object_says_nothing_of_its_siblings(cluster):
    dump = opened(cluster.kubectl("get", "pod", "web", "-n", "shop", "-o", "yaml"))
    assert dump.find("pods") == [dump.get(Ref("pods", "shop", "web"))]
    with pytest.raises(NotCaptured):
        dump.find("pods", "shop")
    with pytest.raises(NotCaptured):
        dump.get(Ref("pods", "shop", "db"))
    with pytest.raises(NotCaptured):
        dump.logs("shop", "web", "main")


def test_namespaces_are_complete_only_if_all_were_asked_for(cluster):
    gone = Ref("namespaces", "", "gone")
    with pytest.raises(NotFound):
        opened(cluster.kubectl("get", "namespaces", "-o", "yaml")).get(gone)
    with pytest.raises(NotCaptured):
        opened(cluster.kubectl("get", "namespaces", "shop", "lab", "-o", "yaml")).get(gone)


def test_raw_lists_and_pages(cluster):
    path = "/api/v1/namespaces/shop/pods"
    assert names(opened(cluster.kubectl("get", "--raw", path)).find("pods", "shop")) == [
        "db",
        "web",
    ]
    page = opened(cluster.kubectl("get", "--raw", f"{path}?limit=1"))
    assert "one page" in page.warnings[0]
    with pytest.raises(NotCaptured):
        page.get(Ref("pods", "shop", "web"))


def test_a_list_that_was_cut_loses_its_last_object_and_its_reach(cluster):
    text = cluster.kubectl("get", "pods", "-n", "shop", "-o", "yaml")
    dump = opened(text[: text.rindex("  status:")])
    assert names(dump.find("pods")) == ["db"]
    assert "cut short" in dump.warnings[0]
    with pytest.raises(NotCaptured):
        dump.get(Ref("pods", "shop", "web"))


def test_tables_and_empty_lists_are_refused_with_the_next_step(cluster):
    for arguments in (["pods", "-A"], ["bundles", "-A", "-o", "yaml"]):
        with pytest.raises(ConfigError, match=r"standard input contains no .* -o yaml"):
            opened(cluster.kubectl("get", *arguments))


def test_cluster_info_dump(cluster, tmp_path):
    cluster.kubelet.set_log("shop", "web", "main", ["one", b"\xff two", "three"])
    cluster.kubelet.set_waiting("shop", "web", "side")
    command = ["cluster-info", "dump", "--namespaces", "shop,lab"]
    cluster.kubectl(*command, "--output-directory", tmp_path / "json")
    cluster.kubectl(*command, "--output-directory", tmp_path / "yaml", "-o", "yaml")
    packed = [
        shutil.make_archive(tmp_path / "a", each, tmp_path / "json") for each in ("zip", "gztar")
    ]
    for path in (tmp_path / "json", tmp_path / "yaml", *packed):
        dump = open_dumps([path])
        assert dump.warnings == []
        assert [pod["kind"] for pod in dump.find("pods", "shop")] == ["Pod", "Pod"]
        assert dump.find("deployments.apps", "lab") == []
        assert dump.logs("shop", "web", "main", tail=2) == [(None, "\ufffd two"), (None, "three")]
        assert dump.logs("shop", "db", "main") == []
        for unknown in [
            lambda dump: dump.logs("shop", "web", "side"),
            lambda dump: dump.logs("shop", "web", "main", previous=True),
            lambda dump: dump.find("pods", "default"),
            lambda dump: dump.find("pods", labels="app=other"),
            lambda dump: dump.find("secrets", "shop"),
        ]:
            with pytest.raises(NotCaptured):
                unknown(dump)


def test_cluster_info_dump_on_standard_output(cluster):
    cluster.kubelet.set_log("shop", "web", "main", ['{"not": "an object"', "two"])
    for form in ("json", "yaml"):
        dump = opened(cluster.kubectl("cluster-info", "dump", "--namespaces=shop", "-o", form))
        assert names(dump.find("pods", "shop")) == ["db", "web"]
        assert dump.logs("shop", "web", "main", tail=1) == [(None, "two")]


def test_a_watch_leaves_the_last_state():
    events = [
        ("ADDED", obj("GitRepo", "shop/a")),
        ("ADDED", obj("GitRepo", "shop/b")),
        ("MODIFIED", obj("GitRepo", "shop/a", spec={"paused": True})),
        ("DELETED", obj("GitRepo", "shop/b")),
    ]
    stream = b"---\n".join(as_bytes({"type": kind, "object": each}) for kind, each in events)
    assert opened(stream).find(REPOS) == [events[2][1]]


def test_files_merge_and_the_later_revision_wins_in_either_order(tmp_path):
    old, new = obj("GitRepo", "shop/a"), obj("GitRepo", "shop/a")
    old["metadata"]["resourceVersion"], new["metadata"]["resourceVersion"] = "9", "10"
    paths = [
        save(tmp_path / "a.txt", listing(old, obj("GitRepo", "shop/b"))),
        save(tmp_path / "b", new),
    ]
    for order in (paths, paths[::-1], [tmp_path]):
        assert open_dumps(order).find(REPOS, "shop") == [new, obj("GitRepo", "shop/b")]


def test_the_time_of_capture_is_the_newest_moment_of_the_past():
    status = {"agent": {"lastSeen": "2026-03-01T10:00:00+01:00"}, "expires": "2026-03-02T00:00:00Z"}
    dump = opened(obj("Cluster", "shop/edge", status=status))
    assert dump.captured_at == datetime(2026, 3, 1, 9, tzinfo=UTC)
    assert not dump.time_is_exact


def test_files_grant_nothing_and_know_no_user():
    dump = opened(obj("GitRepo", "shop/a"))
    assert dump.endpoint.source == "files"
    assert not dump.can("get", Ref(REPOS, "shop", "a"))
    for ask in (dump.username, dump.version):
        with pytest.raises(NotCaptured):
            ask()
