"""Which containers count as failing."""

import pytest

from tests.runbooks.fleet.objects import call

BACKING_OFF = {"waiting": {"reason": "CrashLoopBackOff"}}
RUNNING = {"running": {"startedAt": "2030-01-15T02:59:00Z"}}


def ended(reason="Error", code=1, began="02:50"):
    times = {"startedAt": f"2030-01-15T{began}:00Z", "finishedAt": "2030-01-15T02:55:00Z"}
    return {"terminated": {"reason": reason, "exitCode": code, **times}}


def causes(status, phase="Running", **metadata):
    statuses = {"phase": phase, "initContainerStatuses": [{"name": "a", **status}]}
    pod = {"metadata": {"name": "p", **metadata}, "status": statuses}
    return [each["cause"] for each in call("container_faults", [], pods=[pod])]


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"state": {"waiting": {"reason": "InvalidImageName"}}}, ["image"]),
        ({"state": {"waiting": {"reason": "CreateContainerConfigError"}}}, ["config"]),
        ({"state": {"waiting": {"reason": "PodInitializing"}}}, []),
        ({"state": BACKING_OFF}, ["crash"]),
        ({"state": BACKING_OFF, "lastState": ended("OOMKilled", 137)}, ["memory"]),
        ({"state": ended(), "restartCount": 3}, ["crash"]),
        ({"state": RUNNING, "lastState": ended(), "restartCount": 3}, ["crash"]),
        ({"state": RUNNING, "lastState": ended(), "restartCount": 2}, []),
        ({"state": RUNNING, "lastState": ended(began="01:00"), "restartCount": 9}, []),
        ({"state": ended("Completed", 0), "restartCount": 9, "ready": True}, []),
    ],
)
def test_the_cause_is_read_from_the_present_and_the_last_state(status, expected):
    assert causes(status) == expected


def test_a_pod_that_is_evicted_or_going_is_no_fault():
    assert causes({"state": BACKING_OFF}, phase="Failed") == []
    assert causes({"state": BACKING_OFF}, deletionTimestamp="2030-01-15T02:59:00Z") == []
