import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kube.access import LogLine
from kube.dumps import PartialList, Recorder, open_dumps, write_snapshot
from kube.errors import ConfigError, KubeError, NotCaptured, NotFound
from kube.objects import Ref
from kube.sandbox import Sandbox
from kube.text.redaction import redact
from tests.kube.dumps.builders import listing, names, obj, save

SAMPLE = Path(__file__).with_name("snapshot-v1.json")
NOW = datetime(2026, 3, 1, 9, tzinfo=UTC)
REPOS = "gitrepos.fleet.cattle.io"
QUESTIONS = [
    ("find", REPOS),
    ("find", "pods", "shop", "app in (web,api)"),
    ("find", "events", "shop"),
    ("find", "secrets", "shop"),
    ("find", "secrets", "shop", "owner=helm"),
    ("find", "configmaps", "shop"),
    ("find", "settings.management.cattle.io"),
    ("get", Ref("secrets", "shop", "git")),
    ("get", Ref("namespaces", "", "gone")),
    ("logs", "shop", "web", "main"),
    ("logs", "shop", "gone", "main"),
    ("username",),
    ("version",),
]


@pytest.fixture
def sandbox():
    sandbox = Sandbox(
        "prod",
        [
            obj("GitRepo", "shop/apps", {"team": "a"}),
            obj("GitRepo", "lab/tools"),
            obj("Pod", "shop/web", {"app": "web"}),
            obj("Pod", "shop/db", {"app": "db"}),
            obj("Secret", "shop/git", data={"password": "canary"}),
            obj("Secret", "shop/release", {"owner": "helm"}, data={"release": "canary"}),
        ],
    )
    sandbox.forbid("configmaps")
    sandbox.set_log("shop", "web", "main", [LogLine(NOW, "Zoë"), LogLine(None, "no time")])
    return sandbox


@pytest.fixture
def replay(tmp_path):
    def replay(*recorders, name="snapshot.json"):
        write_snapshot(tmp_path / name, recorders, NOW, redact)
        return open_dumps([tmp_path / name])

    return replay


def answers(reader, questions=QUESTIONS):
    found = []
    for method, *arguments in questions:
        try:
            answer = getattr(reader, method)(*arguments)
            found.append((type(answer), answer))
        except KubeError as error:
            found.append((type(error), str(error)))
    return found


@pytest.fixture
def recorder(sandbox):
    recorder = Recorder(sandbox)
    assert answers(recorder) == answers(sandbox)
    return recorder


@pytest.mark.parametrize("name", ["a.json", "a.json.gz", "a"])
def test_answers_and_failures_replay(sandbox, recorder, replay, name):
    dump = replay(recorder, name=name)
    assert answers(dump) == answers(sandbox)
    assert (dump.captured_at, dump.time_is_exact, dump.warnings) == (NOW, True, [])
    assert (dump.endpoint.context, dump.endpoint.source) == ("prod", "files")


def test_a_snapshot_of_version_1_still_reads(sandbox):
    dump = open_dumps([SAMPLE])
    assert answers(dump) == answers(sandbox)
    assert dump.captured_at == NOW
    assert names(dump.others["edge"].find("namespaces")) == ["kube-system"]


def test_lists_serve_gets_and_narrower_lists(sandbox, recorder, replay):
    narrower = [
        ("get", Ref(REPOS, "lab", "tools")),
        ("get", Ref(REPOS, "lab", "gone")),
        ("get", Ref("secrets", "shop", "gone")),
        ("get", Ref("pods", "shop", "web")),
        ("find", REPOS, "shop", "team"),
        ("find", REPOS, "empty"),
        ("find", "pods", "shop", "app=api,tier"),
    ]
    assert answers(replay(recorder), narrower) == answers(sandbox, narrower)


def test_what_was_not_asked_is_unknown(recorder, replay):
    wider = [
        ("find", "pods", "shop"),
        ("find", "pods", "shop", "app in (web,db)"),
        ("find", "pods", "shop", "app!=db"),
        ("find", "events"),
        ("find", "secrets", "shop", "other=label"),
        ("get", Ref("pods", "shop", "db")),
        ("get", Ref("secrets", "shop", "release")),
        ("logs", "shop", "web", "side"),
    ]
    expected = [NotCaptured] * len(wider)
    expected[3] = PartialList
    assert [kind for kind, _ in answers(replay(recorder), wider)] == expected


def test_the_later_answer_is_kept(sandbox, recorder, replay):
    sandbox.remove(Ref(REPOS, "lab", "tools"))
    sandbox.put(obj("Namespace", "gone"))
    sandbox.install_group("management.cattle.io")
    for resource in (REPOS, "namespaces"):
        recorder.find(resource)
    recorder.find("settings.management.cattle.io", labels="a")
    recorder.find("settings.management.cattle.io")
    recorder.logs("shop", "web", "main", tail=1)
    assert answers(replay(recorder)) == answers(sandbox)


def test_further_clusters_are_kept_apart(recorder, replay):
    edge = Sandbox("edge")
    edge.unreachable = True
    other = Recorder(edge)
    recorded = answers(other)
    dump = replay(recorder, other)
    assert answers(dump.others["edge"]) == recorded
    assert dump.version() == "v1.34.3"


def test_another_file_can_answer_what_was_forbidden(recorder, replay, tmp_path):
    replay(recorder)
    paths = [tmp_path / "snapshot.json", save(tmp_path / "b", listing(obj("ConfigMap", "shop/a")))]
    for order in (paths, paths[::-1]):
        dump = open_dumps(order)
        assert names(dump.find("configmaps", "shop")) == ["a"]
        with pytest.raises(NotFound):
            dump.get(Ref("namespaces", "", "gone"))


def test_a_snapshot_of_a_partial_dump_knows_no_more_than_the_dump(replay, tmp_path):
    dump = open_dumps([save(tmp_path / "a", obj("GitRepo", "shop/apps"))])
    recorder = Recorder(dump)
    recorded = answers(recorder)
    again = replay(recorder)
    assert answers(again) == recorded
    with pytest.raises(NotCaptured):
        again.get(Ref(REPOS, "shop", "other"))


def test_the_file_is_private_and_redacted(sandbox, replay, tmp_path):
    url = "https://bob:canary@example.com"
    sandbox.put(obj("GitRepo", "shop/apps", spec={"repo": url}))
    key = ["-----BEGIN PRIVATE KEY-----", "canary=="]
    sandbox.set_log("shop", "web", "main", [LogLine(NOW, text) for text in (url, *key)])

    def fail():
        raise KubeError(url)

    sandbox.version = fail
    recorder = Recorder(sandbox)
    answers(recorder)
    path = save(tmp_path / "snapshot.json", "readable by all")
    replay(recorder)
    assert "canary" not in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_nothing_else(recorder, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = save(tmp_path / "snapshot.json", "old")
    for target, cause in [(tmp_path, "not a regular file"), (tmp_path / "a" / "b", "No such file")]:
        with pytest.raises(ConfigError, match=cause):
            write_snapshot(target, [recorder], NOW, redact)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ConfigError, match="No space left"):
        write_snapshot(path, [recorder], NOW, redact)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "Upgrade fleetmedic"),
        ('"clusters"', '"other"', "damaged snapshot .*clusters"),
        ('"metadata"', '"other"', "damaged snapshot .*no kind or name"),
        ("app in", "app on", "damaged snapshot .*label selector"),
        ("09:00:00Z", "09:00:00", "damaged snapshot .*timezone"),
    ],
)
def test_newer_and_damaged_snapshots_are_refused(tmp_path, old, new, cause):
    text = json.dumps(json.loads(SAMPLE.read_text())).replace(old, new)
    with pytest.raises(ConfigError, match=cause):
        open_dumps([save(tmp_path / "a", text)])
