"""Every bad answer at every stage: nothing false is said, and nothing is written twice."""

import json

import pytest

from tests.faults.night import FIX_ALL, FIX_ONE, RESUME, UNDO, resolved
from tests.harness import proxy as p

FAULTS = {
    **{str(code): p.status(code, retry_after=0) for code in (401, 403, 409, 410, 429, 500, 503)},
    "login page": p.login_page,
}
SILENCES = {"silence": p.hang, "drip": p.trickle()}
# The exit code, and whether the server has stored the write.
STAGES = {
    "diagnosis": (3, False),
    "plan": (1, False),
    "guard": (1, False),
    "rights": (1, False),
    "dry run": (1, False),
    "second look": (1, False),
    "write": (1, False),
    "verify": (1, True),
}
BRIEFLY = ("--request-timeout", "0.5s", "--wait", "0")


def test_without_a_fault_the_fix_is_made_once_and_can_be_undone(night):
    result = night.run(*FIX_ONE)
    assert resolved(result)
    assert """-p '{"spec":{"forceSyncGeneration":2}}'""" in result.out
    assert night.counters() == [2, 1, 1]
    assert night.run(*UNDO).code == 0
    assert night.counters() == [1, 1, 1]
    night.check_books()


@pytest.mark.sampled(one_in=2)
@pytest.mark.parametrize("fault", [each for each in FAULTS if each != "503"])
@pytest.mark.parametrize("stage", STAGES)
def test_a_bad_answer_is_no_success(night, stage, fault):
    rule = night.at(stage, FAULTS[fault])
    result = night.run(*FIX_ONE, "--wait", "0")
    code, written = STAGES[stage]
    assert rule.calls
    assert result.code == code, result
    assert night.counters() == [1 + written, 1, 1]
    assert "changed after it was approved" not in result.out
    night.check_books()


@pytest.mark.parametrize("stage", [each for each in STAGES if each != "diagnosis"])
def test_resume_finishes_once_the_server_is_back(night, stage):
    night.at(stage, FAULTS["503"])
    assert "fleetmedic resume" in night.run(*FIX_ONE, "--approve", "escalate").out
    night.proxy.heal()
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 1, 1]
    assert night.gitrepo()["spec"]["paused"]
    night.check_books()


@pytest.mark.parametrize(
    ("stage", "silence"),
    [
        ("diagnosis", "drip"),
        ("guard", "silence"),
        ("dry run", "drip"),
        ("write", "silence"),
        ("verify", "silence"),
    ],
)
def test_a_slow_server_is_given_up_on(night, stage, silence):
    night.at(stage, SILENCES[silence], times=1 if stage != "diagnosis" else None)
    code, written = STAGES[stage]
    assert night.run(*FIX_ONE, *BRIEFLY).code == code
    assert night.counters() == [1 + written, 1, 1]
    night.check_books()


@pytest.mark.parametrize("fault", ["401", "503", "login page", "silence"])
@pytest.mark.parametrize("command", [("triage",), FIX_ONE], ids=["triage", "run"])
def test_a_server_that_cannot_be_used_ends_the_command(night, command, fault):
    night.proxy.on((FAULTS | SILENCES)[fault])
    result = night.run(*command, "--request-timeout", "0.3s")
    assert (result.code, result.out) == (2, "")
    assert "Cannot use context management" in result.err


@pytest.mark.parametrize("fault", [*FAULTS, "404 page"])
def test_a_list_that_fails_is_not_an_empty_one(night, fault):
    night.proxy.on(FAULTS.get(fault, p.respond(404, "<h1>Not Found</h1>")), path="/gitrepos")
    assert night.run(*FIX_ALL).code == 3
    report = json.loads(night.run("triage", "-o", "json").out)
    assert "sync" in [each["runbook"] for each in report["unchecked"]]
    assert "sync" not in [*report["clear"], *report["not_applicable"]]


@pytest.mark.parametrize("paused_a", [True, False])
def test_one_good_target_does_not_speak_for_an_unread_one(night, paused_a):
    night.change({"spec": {"paused": paused_a}})
    night.proxy.on(FAULTS["403"], path="/gitrepos/b")
    result = night.run(*FIX_ONE, "--target", "fleet-default/b")
    assert result.code == 3
    assert "Could not check fleet-default/b" in result.out


def test_a_verification_that_saw_nothing_does_not_lead_to_the_next_fix(night):
    night.at("verify", FAULTS["403"], path="/objection")
    assert night.run(*FIX_ONE, "--approve", "escalate").code == 1
    assert night.gitrepo()["spec"]["paused"]


@pytest.mark.parametrize("fault", ["403", "500", "login page"])
@pytest.mark.parametrize("stage", ["diagnosis", "dry run", "write"])
def test_an_undo_that_meets_a_bad_answer_can_be_tried_again(night, stage, fault):
    night.run(*FIX_ONE)
    night.at(stage, FAULTS[fault])
    assert night.run(*UNDO).code == 1
    night.proxy.heal()
    assert night.counters() == [2, 1, 1]
    assert night.run(*UNDO).code == 0
    assert night.counters() == [1, 1, 1]
    night.check_books()


def test_triage_owns_up_to_a_failed_read_that_every_rule_did_without(night):
    night.proxy.on(FAULTS["500"], path="/namespaces/fleet-system/deployments")
    report = json.loads(night.run("triage", "-o", "json").out)
    told = [each["runbook"] for each in report["unchecked"] if "HTTP 500" in each["reason"]]
    assert told == ["*"]
