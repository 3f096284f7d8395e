"""Whichever single read fails, a runbook never calls its incident absent."""

import random
from functools import partial

import pytest

from kube.errors import Unreachable
from runbooks import engine
from runbooks.engine.frontend import Answer, Move
from runbooks.engine.headless import Headless
from runbooks.journal.file import Journal
from runbooks.simulation import load_scenario
from tests.faults.simulating import FOLDERS, bench_behind


class Network:
    """Notes every read in `asked`, and loses the one that is `doomed`."""

    def __init__(self):
        self.asked, self.doomed = {}, None

    def carry(self, reader, method, *arguments, **options):
        read = (reader.endpoint.context, method, *arguments)
        self.asked[read] = None
        if read == self.doomed:
            raise Unreachable("unreachable: no answer in time")
        return getattr(reader, method)(*arguments, **options)


class Remote:
    def __init__(self, network, reader):
        self._reader = reader
        for method in ("get", "find", "logs"):
            setattr(self, method, partial(network.carry, reader, method))

    def __getattr__(self, name):
        return getattr(self._reader, name)


class OnlyDiagnosing(Headless):
    def decide(self, request):
        return Answer(Move.STOP)


@pytest.mark.sampled(one_in=3)
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_no_lost_read_hides_the_incident(folder, tmp_path):
    paths = sorted(folder.rglob("*.yaml"))
    random.Random(folder.name).shuffle(paths)
    scenario = next((each for each in map(load_scenario, paths) if each.expect.findings), None)
    if not scenario:
        pytest.skip("no scenario of this folder has an incident")
    network = Network()
    session = bench_behind(partial(Remote, network), scenario, Journal(tmp_path / "audit"))

    def outcome(doomed):
        network.doomed = doomed
        session.clusters.matched.clear()
        [state] = engine.start(session, OnlyDiagnosing(), scenario.expect.findings[0].runbook)
        return state.ended.outcome

    assert outcome(None) == "stopped"
    assert [read for read in list(network.asked) if outcome(read).exit_code == 0] == []
