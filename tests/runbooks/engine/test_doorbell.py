"""What wakes a verification, on a real API server."""

import threading
from itertools import count

import pytest

from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from runbooks import engine
from runbooks.core.clock import RealClock, ServerClock
from runbooks.engine import doorbell, verify
from runbooks.journal import events as e
from runbooks.probes.clusters import ClusterSet
from tests.harness.controlplane import write_kubeconfig
from tests.harness.processes import wait_for
from tests.runbooks.workshop import Script

GITREPOS, LIMIT = "gitrepos.fleet.cattle.io", 60
RUNBOOK = f"""
    target: {GITREPOS}
    probes:
      login: {{get: secrets, namespace: team, name: login}}
      settings: {{get: configmaps, namespace: team, name: settings}}
    steps:
      - id: pause
        fix: {{patch: {{spec: {{paused: true}}}}, risk: low}}
        verify:
          within: {LIMIT}s
          stages:
            - {{see: Nothing else, that: [{{none: login}}, {{none: settings}}]}}
            - {{see: It is done, that: [{{field: metadata.labels.done, is: set}}]}}
"""


def gitrepo(name):
    metadata = {"namespace": "team", "name": name}
    spec = {"repo": "https://git.example.com/shop"}
    about = {"apiVersion": "fleet.cattle.io/v1alpha1", "kind": "GitRepo"}
    return about | {"metadata": metadata, "spec": spec}


def listeners():
    return [each for each in threading.enumerate() if each.name == "doorbell"]


class Waiting(Script):
    """Runs the procedure. Each time that it pauses, `meanwhile` gets the number of checks."""

    def __init__(self, plane, shop):
        super().__init__(approve=["pause"])
        self.plane, self._shop, self.checks = plane, shop, 0

    def show_readings(self, step, readings):
        self.checks += self._has_written

    def show(self, record, state):
        self._has_written = bool(state.writes) and not state.events(e.Verified)

    def keep_waiting(self, progress):
        self._meanwhile(self.checks)
        return True

    def label(self, name, **labels):
        self.plane.api.patch(GITREPOS, "team", name, {"metadata": {"labels": labels}})

    def run(self, meanwhile, wait=None, verbs=("get", "list", "patch", "watch")):
        """Returns whether it saw the label, and did so without the check at the limit."""
        self._meanwhile, shop = meanwhile, self._shop
        self.plane.grant("alice", list(verbs), ["*"])
        file = write_kubeconfig(shop.folder.parent / "config", {"lab": self.plane.context("alice")})
        server = Connection(Kubeconfig.load(str(file)).select(), timeout=LIMIT)
        clusters = ClusterSet(server.reader, ServerClock(RealClock(), server.clock_offset))
        session = engine.Session(shop.catalog, clusters, shop.journal, {"lab": server.writer()})
        [state] = engine.start(session, self, "case", ["team/shop"], engine.Options(wait=wait))
        wait_for(lambda: not listeners(), "the watches to end")
        verified = state.events(e.Verified)[0]
        return verified.result == "seen" and verified.seconds < LIMIT

    def watches(self):
        """The server logs the start and the end of each."""
        logged = self.plane.audit(reads=True)
        return list({x["auditID"]: x for x in logged if x["verb"] == "watch"}.values())


@pytest.fixture
def waiting(management, shop, monkeypatch):
    """Without a watch, its second check would be the last."""
    monkeypatch.setattr(doorbell, "MIN_GAP", 0.05)
    monkeypatch.setattr(verify, "MIN_PAUSE", LIMIT)
    monkeypatch.setattr(verify, "MAX_PAUSE", LIMIT)
    shop.runbook(RUNBOOK)
    for name in ("shop", "other"):
        management.put(gitrepo(name))
    return Waiting(management, shop)


def test_a_change_ends_the_pause_and_no_secret_is_watched(waiting):
    # The second check follows the start of the watch. Only an event can bring a third.
    assert waiting.run(lambda checks: checks == 2 and waiting.label("shop", done="yes"))
    watched = (each["objectRef"] for each in waiting.watches())
    assert {(x["resource"], x["namespace"]) for x in watched} == {("gitrepos", "team")}


def test_a_change_before_the_watch_has_begun_is_not_missed(waiting):
    assert waiting.run(lambda _: waiting.label("shop", done="yes"))


def test_a_watch_that_breaks_is_started_again(waiting, monkeypatch):
    def meanwhile(checks):
        if checks == 2:
            listeners()[0]._watch.close()
            waiting.label("shop", done="yes")

    monkeypatch.setattr(doorbell, "RETRY_SECONDS", 0.05)
    assert waiting.run(meanwhile)


def test_an_object_that_was_not_read_wakes_nobody(waiting):
    numbers = count()
    assert not waiting.run(lambda _: waiting.label("other", n=str(next(numbers))), wait=1)
    # The first, the one after the watch has begun, and the last.
    assert 2 <= waiting.checks <= 3


def test_a_target_that_keeps_changing_is_checked_once_in_each_gap(waiting, monkeypatch):
    monkeypatch.setattr(doorbell, "MIN_GAP", 0.4)
    numbers = count()
    assert not waiting.run(lambda _: waiting.label("shop", n=str(next(numbers))), wait=1)
    assert 2 <= waiting.checks <= 4


def test_without_the_right_to_watch_it_asks_once_and_polls(waiting, monkeypatch):
    def meanwhile(checks):
        if checks == 3:
            wait_for(waiting.watches, "the refusal")
            waiting.label("shop", done="yes")

    monkeypatch.setattr(verify, "MAX_PAUSE", 0.1)
    monkeypatch.setattr(doorbell, "RETRY_SECONDS", 0)
    assert waiting.run(meanwhile, verbs=("get", "list", "patch"))
    assert [each["responseStatus"]["code"] for each in waiting.watches()] == [403]
