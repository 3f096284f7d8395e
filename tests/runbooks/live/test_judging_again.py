"""Judging only what has changed gives what a new triage and a new trace would give."""

import gc
import random
import time
import weakref
from collections import Counter
from functools import cache

import pytest

from kube.objects import ref_of
from runbooks.authoring.testing import START
from runbooks.catalog import Catalog
from runbooks.core.clock import SimulatedClock
from runbooks.live.judge import Judge
from runbooks.live.mirrors import Mirrors
from runbooks.simulation import Simulation, find_scenarios, load_scenario
from runbooks.simulation.session import simulated_clusters
from runbooks.triage import triage
from runbooks.triage.trace import TraceRequest, Unreadable, trace
from tests.harness.processes import wait_for
from tests.harness.sampling import scenario_names

catalog = cache(Catalog)


def simulation_of(name):
    return Simulation(load_scenario(find_scenarios()[name]), SimulatedClock(START))


def summary(report):
    """Evidence is left out, as the ages in it are only renewed now and then."""
    return {
        "findings": [
            (x.group, x.target.key, x.confidence, x.stage, x.since, x.explains, x.clusters)
            for x in report.findings
        ],
        "in progress": [(x.source.key, x.cluster, x.stage, x.state) for x in report.in_progress],
        "notices": [(x.target.key, x.runbook) for x in report.notices],
        "unchecked": sorted((x.runbook, x.reason) for x in report.unchecked),
        "clear": report.clear,
    }


def stops(standing):
    return [(ref_of(x.source), x.state, x.stop and x.stop.stage) for x in standing.everything()]


class Watched:
    def __init__(self, simulation):
        self.simulation = simulation
        self.mirrors = Mirrors(simulated_clusters(simulation), lambda change: None)
        self.judge = self._new_judge(self.mirrors.clusters())
        self.judge.judge_all()

    def _new_judge(self, clusters):
        return Judge(clusters, catalog(), "sandbox-admin", None)

    def check(self):
        # This stands in for the wait until the next poll.
        for mirror in self.mirrors.all():
            mirror.read_again()
        while any(each.freshness().pending_since for each in self.mirrors.all()):
            time.sleep(0.002)
        report, standing = self.judge.judge_changes(self.mirrors.advance())
        anew = self._new_judge(simulated_clusters(self.simulation)).judge_all()
        assert summary(report) == summary(anew[0])
        assert stops(standing) == stops(anew[1])
        return report


def steps_towards(simulation, goal, chance):
    """Turns one simulation's objects into another's, in a few batches."""
    changes = []
    for name, sandbox in simulation.sandboxes.items():
        if other := goal.sandboxes.get(name):
            now, then = ({ref_of(x): x for x in each.objects()} for each in (sandbox, other))
            changes += [
                (sandbox, ref, then.get(ref))
                for ref in sorted(now | then)
                if _content(now.get(ref)) != _content(then.get(ref))
            ]
    chance.shuffle(changes)
    for batch in (changes[0::2], changes[1::2]):
        for sandbox, ref, obj in batch:
            sandbox.put(obj) if obj else sandbox.remove(ref)
        yield


def _content(obj):
    return obj and obj | {"metadata": obj["metadata"] | {"resourceVersion": ""}}


@pytest.mark.sampled(one_in=6)
@pytest.mark.parametrize("name", scenario_names())
def test_an_incident_that_ends_comes_back_and_ages(name):
    simulation, chance = simulation_of(name), random.Random(name)
    watched = Watched(simulation)
    try:
        for goal in ("healthy", name):
            for _ in steps_towards(simulation, simulation_of(goal), chance):
                watched.check()
        for seconds in (200, 2000):
            simulation.clock.sleep(seconds)
            watched.check()
    finally:
        watched.mirrors.close()


def test_a_change_is_judged_without_the_objects_that_it_does_not_touch(monkeypatch):
    from runbooks.probes import detection

    simulation = simulation_of("workload-not-ready")
    watched, judged = Watched(simulation), Counter()
    judge = detection.judge

    def counting(runbook, scope, *others, **options):
        judged[ref_of(scope.obj).name] += 1
        return judge(runbook, scope, *others, **options)

    try:
        platform = simulation.management.find("gitrepos.fleet.cattle.io")[0]
        platform["status"]["gitJobStatus"] = "Failed"
        simulation.management.put(platform)
        while not (changes := watched.mirrors.advance()):
            time.sleep(0.002)
        monkeypatch.setattr(detection, "judge", counting)
        report, _ = watched.judge.judge_changes(changes)
    finally:
        watched.mirrors.close()
    assert {each.target.name for each in report.findings} == {"platform", "shop-web"}
    assert judged["platform"] and not judged["shop-web"]


@pytest.mark.sampled(one_in=6)
@pytest.mark.parametrize("name", scenario_names())
def test_the_console_and_trace_agree_on_every_delivery(name):
    simulation = simulation_of(name)
    clusters = simulated_clusters(simulation)
    report, standing = Judge(clusters, catalog(), "sandbox-admin", None).judge_all()
    assert summary(report) == summary(triage(clusters, catalog()))
    for ref, positions in standing.by_source.items():
        request = TraceRequest(f"{positions[0].source['kind']}/{ref.path}")
        try:
            traced = trace(clusters, catalog(), request).deliveries
        except Unreadable:
            continue
        shown = Counter((x.stop.stage if x.stop else "in-sync", x.state) for x in positions)
        assert shown == Counter((each.stage, each.state) for each in traced), ref


def test_a_verdict_that_is_kept_does_not_keep_its_round_alive():
    """It holds the reasons for what could not be checked, and their tracebacks hold frames."""
    simulation = simulation_of("healthy-management-only")
    watched = Watched(simulation)
    try:
        rounds = []
        for cluster in simulation.management.find("clusters.fleet.cattle.io", "fleet-default"):
            cluster["status"]["agent"]["lastSeen"] = "2020-01-01T00:00:00Z"
            simulation.management.put(cluster)
            changes = wait_for(watched.mirrors.advance, "the change")
            rounds.append(weakref.ref(watched.judge.judge_changes(changes)[1]))
        gc.collect()
        assert [each() for each in rounds] == [None, None, None]
    finally:
        watched.mirrors.close()
