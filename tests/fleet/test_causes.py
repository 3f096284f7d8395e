"""Triage names each mistake without any waiting for a minimum age."""

import re
import time
from itertools import islice

import pytest

from tests.fleet.causes import (  # noqa: F401  (they fill MISTAKES)
    MISTAKES,
    applying,
    building,
    charts,
    cloning,
    helmops,
    importing,
    rendering,
    targeting,
)
from tests.fleet.lab import samples
from tests.fleet.lab.medic import Medic

AT_ONCE = 16
PATIENCE = 150
KINDS = ("gitrepos", "helmops", "bundles")


def causes_named(findings, name):
    own = [x for x in findings if re.fullmatch(rf"{name}(-app.*)?", x["target"]["name"])]
    return [f"{each['runbook']}/{(each['cause'] or {}).get('id')}" for each in own]


def try_together(fleet, mistakes):
    plays = [each.make(fleet, each.name) or iter(()) for each in mistakes]
    named = {}
    try:
        for play in plays:
            next(play, None)
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not all(
            named.get(each.name) == [each.cause] for each in mistakes
        ):
            time.sleep(10)
            findings = Medic(fleet).findings(complete=False)
            named = {each.name: causes_named(findings, each.name) for each in mistakes}
        samples.save(fleet, f"mistakes-from-{mistakes[0].name}")
    finally:
        for each, play in zip(mistakes, plays, strict=True):
            for kind in (kind for kind in KINDS if fleet.get(kind, each.name)):
                fleet.delete(kind, each.name)
            next(play, None)
    return named


@pytest.fixture(scope="module")
def named(installations, request):
    """The causes that triage gave for each selected mistake."""
    selected = {
        each.callspec.params["name"]
        for each in request.session.items
        if "named" in each.fixturenames
    }
    mistakes = (
        x for x in MISTAKES.values() if x.name in selected and installations.version in x.versions
    )
    found = {}
    while group := list(islice(mistakes, AT_ONCE)):
        found |= try_together(installations.healthy(), group)
    return found


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake(named, name):
    if name not in named:
        pytest.skip("this version does not have the fault")
    assert named[name] == [MISTAKES[name].cause]
