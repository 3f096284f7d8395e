"""A process of its own is stopped while the proxy holds one exact request."""

import os
import pty
import signal
from contextlib import contextmanager

import pytest

from tests.faults.night import FIX_ALL, FIX_ONE, RESUME, UNDO, resolved
from tests.harness import proxy as p


def unsent(wait):
    return p.before(wait, p.drop_request)


@contextmanager
def held(night, command, stage, then=p.after, skip=0, **streams):
    """The process, waiting for an answer. It gets it when the block ends."""
    # In a bulk fix the reads between two writes would pass for the verification.
    reached = night.hold(stage, then, skip=skip, path="/objection" if stage == "verify" else "")
    with night.spawn(*command, **streams) as process:
        try:
            assert reached.wait(60)
            yield process
        finally:
            night.proxy.heal()
        process.said = "".join(filter(None, process.communicate(timeout=60)))
    assert "Traceback" not in process.said
    assert "Exception ignored" not in process.said


def kill(night, *where, **options):
    with held(night, *where, **options) as process:
        process.kill()
        process.wait()


def interrupt(process, number=signal.SIGINT):
    """Returns once the process has taken note."""
    process.send_signal(number)
    assert "Stopping" in process.stderr.readline()


@pytest.mark.parametrize(
    ("stage", "then", "skip", "counters"),
    [
        ("dry run", p.after, 0, [1, 1, 1]),
        ("second look", p.after, 3, [1, 1, 1]),
        ("write", unsent, 1, [2, 1, 1]),
        ("write", p.after, 1, [2, 2, 1]),
        ("verify", p.after, 0, [2, 2, 2]),
    ],
    ids=["preview", "approved", "write not sent", "write stored", "verification"],
)
def test_resume_finishes_a_killed_bulk_fix(night, stage, then, skip, counters):
    kill(night, FIX_ALL, stage, then, skip)
    assert night.counters() == counters
    shown = night.run("audit", "show", "last").out
    assert "unfinished" in shown
    assert ("outcome unknown" in shown) == (stage == "write")
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 2, 2]
    night.check_books()


@pytest.mark.parametrize(("stage", "skip"), [("dry run", 0), ("write", 1)])
def test_resume_finishes_a_killed_undo(night, stage, skip):
    night.run(*FIX_ALL)
    kill(night, UNDO, stage, skip=skip)
    assert "Outcome: undone" in night.run(*RESUME).out
    assert night.counters() == [1, 1, 1]
    night.check_books()


@pytest.mark.parametrize(
    ("number", "stage", "skip", "counters"),
    [
        (signal.SIGINT, "diagnosis", 0, [1, 1, 1]),
        (signal.SIGINT, "dry run", 0, [1, 1, 1]),
        (signal.SIGINT, "second look", 2, [1, 1, 1]),
        (signal.SIGINT, "write", 1, [2, 2, 1]),
        (signal.SIGTERM, "write", 0, [2, 1, 1]),
    ],
)
def test_an_interrupt_lets_a_write_finish_and_starts_no_other(night, number, stage, skip, counters):
    with held(night, FIX_ALL, stage, skip=skip) as process:
        interrupt(process, number)
    assert (process.returncode, night.counters()) == (1, counters)
    assert "fleetmedic resume" in process.said
    night.check_books()
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 2, 2]


def test_an_interrupt_ends_the_wait_and_no_other_fix_follows(night):
    objection = {"apiVersion": "v1", "kind": "ConfigMap"}
    objection["metadata"] = {"namespace": "fleet-default", "name": "objection"}
    night.plane.put_raw([objection])
    with held(night, (*FIX_ONE, "--approve", "escalate"), "verify") as process:
        interrupt(process)
    night.plane.remove_raw([objection])
    assert "The wait was cancelled" in process.said
    assert (process.returncode, night.outcomes()) == (1, ["applied"])


def test_a_second_ctrl_c_leaves_at_once_and_names_the_open_write(night):
    with held(night, FIX_ONE, "write") as process:
        interrupt(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert "GitRepo fleet-default/a: outcome unknown" in process.said
    assert "fleetmedic resume" in process.said
    assert resolved(night.run(*RESUME))
    night.check_books()


def test_a_closed_terminal_loses_no_record(night):
    ours, theirs = pty.openpty()
    with held(night, FIX_ALL, "write", skip=1, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        os.close(ours)
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, night.counters()) == (1, [2, 2, 1])
    assert night.events("run-ended")
    night.check_books()


def test_a_closed_pipe_loses_no_record(night):
    reading, writing = os.pipe()
    with held(night, FIX_ALL, "write", skip=1, stdout=writing) as process:
        os.close(writing)
        os.close(reading)
    assert (process.returncode, night.counters()) == (1, [2, 2, 1])
    assert night.events("run-ended")
    night.check_books()


def test_a_run_is_worked_by_one_process_and_others_go_on_beside_it(night):
    with held(night, FIX_ONE, "write") as process:
        for command in (RESUME, UNDO):
            result = night.run(*command)
            assert result.code == 2
            assert "open in another fleetmedic" in result.err
        assert resolved(night.run(*FIX_ALL, "--target", "fleet-default/b"))
    assert (process.returncode, night.counters()) == (0, [2, 2, 1])
    night.check_books()
