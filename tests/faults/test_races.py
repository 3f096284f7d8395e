"""The object changes between the preview and the write."""

import pytest

from tests.faults.night import FIX_ALL, FIX_ONE, RESUME, UNDO, resolved
from tests.harness import proxy as p

MOMENTS = pytest.mark.parametrize("stage", ["second look", "write"])


def meddle(night, stage, action, times=1):
    night.at(stage, p.before(lambda call: action()), path="/gitrepos/a", times=times)


def beat(night):
    night.change({"status": {"commit": str(len(night.proxy.calls))}}, "status")


def recreate(night):
    old = night.gitrepo()
    night.plane.remove_raw([old])
    night.plane.put_raw([{**old, "metadata": {"namespace": "fleet-default", "name": "a"}}])


@pytest.mark.parametrize("stage", ["dry run", "second look", "write"])
def test_a_heartbeat_is_not_asked_about(night, stage):
    meddle(night, stage, lambda: beat(night))
    assert resolved(night.run(*FIX_ONE))
    assert (night.counters(), len(night.events("previewed"))) == ([2, 1, 1], 1)
    night.check_books()


def test_endless_conflicts_end(night):
    meddle(night, "write", lambda: beat(night), times=None)
    assert night.run(*FIX_ONE).code == 1
    assert set(night.outcomes()) == {"conflict"}
    night.check_books()


@MOMENTS
def test_another_change_needs_another_approval(night, stage):
    meddle(night, stage, lambda: night.change({"spec": {"forceSyncGeneration": 7}}))
    result = night.run(*FIX_ONE)
    assert result.code == 1
    assert "+ spec.forceSyncGeneration: 8" in result.out
    assert "changed after it was approved" in result.out
    assert night.counters() == [7, 1, 1]
    night.check_books()


@MOMENTS
def test_a_deleted_object_is_neither_fixed_nor_fine(night, stage):
    meddle(night, stage, lambda: night.plane.remove_raw([night.gitrepo()]))
    assert night.run(*FIX_ONE).code == 1
    assert night.run(*RESUME).code == 1
    assert night.gitrepo() is None
    night.check_books()


@MOMENTS
def test_a_recreated_object_is_left_alone_and_the_others_are_fixed(night, stage):
    meddle(night, stage, lambda: recreate(night))
    result = night.run(*FIX_ALL)
    assert result.code == 1
    assert "deleted and created again" in result.out
    assert night.counters() == [1, 2, 2]
    night.check_books()


def test_a_guard_that_stops_holding_after_the_preview_stops_the_write(night):
    guard = night.plane.api.get("configmaps", "fleet-default", "guard")
    night.at("dry run", p.after(lambda call: night.plane.remove_raw([guard])))
    result = night.run(*FIX_ONE)
    assert (result.code, night.proxy.writes) == (1, [])
    assert "The guard is gone" in result.out


@MOMENTS
@pytest.mark.parametrize("change", ["edit", "recreate"])
def test_an_undo_overwrites_nobody(night, stage, change):
    night.run(*FIX_ONE)
    if change == "edit":
        meddle(night, stage, lambda: night.change({"spec": {"forceSyncGeneration": 7}}))
    else:
        meddle(night, stage, lambda: recreate(night))
    assert night.run(*UNDO).code == 1
    assert night.counters() == [7 if change == "edit" else 2, 1, 1]
    night.check_books()
