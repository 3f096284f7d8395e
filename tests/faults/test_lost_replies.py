"""A write whose answer was lost is looked up, and never sent again."""

import pytest

from tests.faults.night import FIX_ALL, FIX_ONE, RESUME, UNDO, resolved
from tests.harness import proxy as p

LOSSES = {
    "dropped": p.drop_reply,
    "cut": p.cut_reply,
    "drip": p.trickle(),
    "500": p.applied(p.status(500)),
    "504": p.applied(p.status(504)),
    "login page": p.applied(p.login_page),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_stored_write_is_found(night, loss):
    night.at("write", LOSSES[loss])
    result = night.run(*FIX_ONE, "--request-timeout", "0.7s" if loss == "drip" else "15s")
    assert resolved(result)
    assert "Looked up: the fields hold the new values" in result.out
    assert len(night.proxy.writes) == 1
    night.check_books()


@pytest.mark.parametrize("stored", [True, False])
def test_what_cannot_be_looked_up_stays_unknown_until_it_can(night, stored):
    night.at("write", p.drop_reply if stored else p.drop_request)
    night.at("verify", p.status(503, retry_after=0))
    result = night.run(*FIX_ALL, "--wait", "0")
    assert (result.code, night.outcomes()) == (1, ["unknown"])
    assert "outcome unknown" in result.out
    night.proxy.heal()
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 2, 2]
    night.check_books()


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("step", ["delete", "set-status"])
def test_other_kinds_of_write_are_looked_up_too(night, step, stored):
    night.plane.grant("alice", ["delete"], ["configmaps"])
    night.at("write", p.drop_reply if stored else p.drop_request, times=1)
    flags = ("--headless", "--approve", step)
    assert resolved(night.run("run", "other-kinds", *flags)) == stored
    assert resolved(night.run("resume", "last", *flags))
    assert night.outcomes() == ["not-applied"] * (not stored) + ["applied"]
    night.check_books()


def test_a_bulk_fix_halts_at_a_lost_request(night):
    night.at("write", p.drop_request, skip=1, times=1)
    assert night.run(*FIX_ALL).code == 1
    assert (night.counters(), night.outcomes()) == ([2, 1, 1], ["applied", "not-applied"])
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 2, 2]
    night.check_books()


@pytest.mark.parametrize(("command", "counter"), [(RESUME, 2), (UNDO, 1)], ids=["resume", "undo"])
def test_a_write_that_lands_after_its_lookup_is_found_later(night, command, counter):
    rule = night.at("write", p.drop_request, times=1)
    night.run(*FIX_ONE)
    assert night.outcomes() == ["not-applied"]
    assert rule.calls[0].forward().status == 200
    assert night.run(*command).code == 0
    assert night.counters() == [counter, 1, 1]
    night.check_books()


def test_a_late_write_cannot_land_beside_its_successor(night):
    rule = night.at("write", p.drop_request, times=1)
    night.run(*FIX_ONE)
    assert resolved(night.run(*RESUME))
    assert rule.calls[0].forward().status == 409
    assert night.run(*UNDO).code == 0
    assert night.outcomes() == ["not-applied", "applied", "applied"]
    night.check_books()


def test_a_value_that_is_neither_old_nor_new_stays_unknown(night):
    def overwrite(call):
        call.forward()
        night.change({"spec": {"forceSyncGeneration": 7}})

    night.at("write", p.before(overwrite, p.drop_request))
    night.run(*FIX_ONE)
    night.run(*RESUME)
    assert night.run(*UNDO).code == 1
    assert (night.counters(), night.outcomes()) == ([7, 1, 1], ["unknown"])


def test_the_lost_reply_of_an_undo_is_looked_up(night):
    night.run(*FIX_ONE)
    night.at("write", p.drop_reply)
    assert night.run(*UNDO).code == 0
    assert night.counters() == [1, 1, 1]
    night.check_books()
