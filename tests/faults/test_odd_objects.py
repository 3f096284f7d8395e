"""Absent, null and wrongly typed fields make a rule unknown at worst.

A real server enforces its schema, but a dump, an older CRD or a free-form field does not.
"""

import random
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from operator import getitem

import pytest

from kube.objects import ref_of
from kube.patches import clone
from runbooks import engine
from runbooks.authoring.expectations import transcript
from runbooks.browsing.objects import Objects
from runbooks.core.errors import UserError
from runbooks.engine.headless import Headless
from runbooks.journal.file import Journal, JournalError
from runbooks.journal.history import load_run
from runbooks.report.deliveries import trace_lines
from runbooks.report.note import incident_note
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.triage import triage
from runbooks.triage.trace import TraceRequest, trace
from tests.faults.night import catalog
from tests.faults.simulating import FOLDERS, bench_behind
from tests.harness.console import look_at
from tui.cli.triage_output import PRINTERS

ABSENT = object()
ODD = [ABSENT, None, "", "text", 0, -7, 1.5, True, [], [None], ["a"], [{}], [[]], {}, {"a": {}}]
# Every reader refuses an object without these.
SOUND = {("apiVersion",), ("kind",), ("metadata",), ("metadata", "name"), ("metadata", "namespace")}


class Spoiling:
    """A Reader that spoils a share of all fields, and the same ones at every read."""

    def __init__(self, reader, seed, share):
        self._reader, self._seed, self._share = reader, seed, share

    def __getattr__(self, name):
        return getattr(self._reader, name)

    def get(self, ref):
        return self._spoilt(self._reader.get(ref))

    def find(self, *arguments, **options):
        return [self._spoilt(obj) for obj in self._reader.find(*arguments, **options)]

    def _spoilt(self, obj):
        return self._spoil(clone(obj), (), random.Random(f"{self._seed} {ref_of(obj)}"))

    def _spoil(self, value, path, chance):
        if path and path not in SOUND and chance.random() < self._share:
            return chance.choice(ODD)
        if isinstance(value, dict):
            items = ((key, self._spoil(item, (*path, key), chance)) for key, item in value.items())
            return {key: item for key, item in items if item is not ABSENT}
        if isinstance(value, list):
            items = (self._spoil(item, (*path, 0), chance) for item in value)
            return [item for item in items if item is not ABSENT]
        return value


class Garbling(Spoiling):
    """A Reader that puts `odd` in one field of one object, for as long as `active()` is true."""

    # A watch would bring the object as it really is.
    watch = None

    def __init__(self, reader, ref, field, odd, active=lambda: True):
        self._reader, self._ref, self._active = reader, ref, active
        self._keys, self._odd = field.split("."), odd

    def _spoilt(self, obj):
        if ref_of(obj) == self._ref and self._active():
            obj = clone(obj)
            reduce(getitem, self._keys[:-1], obj)[self._keys[-1]] = self._odd
        return obj


class Looking(Headless):
    def show_readings(self, step, readings):
        for each in readings[:1]:
            assert isinstance(each.text, str)


def try_scenario(path, seed, share, journal):
    scenario = load_scenario(path)
    session = bench_behind(lambda reader: Spoiling(reader, seed, share), scenario, journal)

    report = triage(session.clusters, catalog())
    for print_report, _ in PRINTERS.values():
        print_report(report, [])

    for name in ("shop", "edge-2"):
        with suppress(UserError):
            assert list(trace_lines(trace(session.clusters, catalog(), TraceRequest(name)), []))

    for run in scenario.expect.runs[:1]:
        frontend = Looking(run.approve, run.acknowledge, manual=run.manual)
        named = [each.target for each in scenario.expect.findings if each.runbook == run.runbook]
        options = engine.Options(run.set, wait=3)
        try:
            states = engine.start(session, frontend, run.runbook, named[:2], options)
        except UserError as error:
            assert not isinstance(error, JournalError)
            continue
        if states[0].can_undo:
            engine.undo(session, frontend, states[0].id)
        for state in states:
            stored = load_run(journal.path, state.id)
            assert stored.ended and transcript(stored) and incident_note(stored)


@pytest.mark.sampled(one_in=3)
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_odd_fields_take_nothing_down(folder, tmp_path):
    chance = random.Random(folder.name)
    path = chance.choice(sorted(folder.rglob("*.yaml")))
    try_scenario(path, folder.name, chance.choice([0.01, 0.05, 0.2]), Journal(tmp_path / "audit"))


@pytest.mark.parametrize("odd", ["text", 7, ["a"]], ids=["text", "number", "list"])
@pytest.mark.parametrize(
    ("kind", "field"),
    [
        ("clusters", "status"),
        ("clusters", "status.conditions"),
        ("clusters", "status.agent.lastSeen"),
        ("gitrepos", "status"),
        ("gitrepos", "status.conditions"),
        ("bundles", "status.conditions"),
        ("bundledeployments", "status.conditions"),
    ],
)
def test_one_unreadable_status_is_not_called_healthy(kind, field, odd, tmp_path):
    """Nothing else is wrong, so no other finding can make up for it."""
    scenario, journal = load_scenario(find_scenarios()["healthy"]), Journal(tmp_path / "audit")
    sound = bench_behind(lambda reader: reader, scenario, journal).clusters
    ref = ref_of(sound.management.find(f"{kind}.fleet.cattle.io")[0])
    garbled = replace(sound, management=Garbling(sound.management, ref, field, odd))

    assert triage(garbled, catalog()).exit_code != 0
    rows = Objects("clusters.fleet.cattle.io").sheet(look_at(garbled, catalog())).rows
    not_ready = [each.ref.name for each in rows if each.cells[0] != "✓ Ready"]
    assert not_ready == ([ref.name] if kind == "clusters" else [])


class Waiting(Headless):
    has_waited = False

    def keep_waiting(self, progress):
        self.has_waited = True
        return super().keep_waiting(progress)


# A Cluster, a GitRepo and a BundleDeployment.
@pytest.mark.parametrize(
    "name", ["agent-bootstrap-stuck", "gitrepo-not-syncing", "helm-release-pending"]
)
def test_a_status_that_turns_unreadable_after_the_fix_is_not_resolved(name, tmp_path):
    scenario, journal = load_scenario(find_scenarios()[name]), Journal(tmp_path / "audit")
    run = next(each for each in scenario.expect.runs if each.outcome == "resolved")
    sound = bench_behind(lambda reader: reader, scenario, journal).clusters
    ref = triage(sound, catalog()).findings[0].target.ref
    frontend = Waiting(run.approve, run.acknowledge, manual=run.manual)
    garbling = partial(
        Garbling, ref=ref, field="status", odd="text", active=lambda: frontend.has_waited
    )

    session = bench_behind(garbling, scenario, journal)
    [state] = engine.start(session, frontend, name, [ref.path], engine.Options(run.set))
    assert state.ended.outcome == "applied-not-resolved"
