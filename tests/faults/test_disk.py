"""The audit file cannot be written, or has lost its end."""

import os
import resource
from contextlib import contextmanager

import pytest

from runbooks.journal.events import Remarked
from runbooks.journal.file import Journal
from tests.faults.night import FIX_ALL, FIX_ONE, RESUME, resolved
from tests.harness import proxy as p
from tests.runbooks.journal.test_appending import TIME
from tests.runbooks.journal.test_rotation import copy_and_truncate, rename

EVENTS = [
    *("RunStarted", "Diagnosed", "StepStarted", "Previewed", "Decided", "Remembered"),
    *("WriteIntended", "WriteEnded", "Verified", "StepEnded", "RunEnded"),
]


@contextmanager
def disk_full_from(event_type, monkeypatch):
    """The system lets the file grow by a part of this record, and no more."""
    append, limits, full = Journal.append, resource.getrlimit(resource.RLIMIT_FSIZE), []

    def limited(journal, run, time, event):
        if type(event).__name__ == event_type:
            full.append((journal.path.stat().st_size if journal.path.exists() else 0) + 40)
        if full:
            resource.setrlimit(resource.RLIMIT_FSIZE, (full[0], limits[1]))
        try:
            return append(journal, run, time, event)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", limited)
        yield


@pytest.mark.parametrize("event_type", EVENTS)
def test_a_full_disk_stops_the_run_at_any_record(night, monkeypatch, event_type):
    with disk_full_from(event_type, monkeypatch):
        result = night.run(*FIX_ONE)
    written = EVENTS.index(event_type) > EVENTS.index("WriteIntended")
    assert result.code == 2
    assert "cannot be written: File too large" in result.err
    assert len(night.proxy.writes) == written
    assert not written or "fleetmedic resume" in result.err
    if EVENTS.index(event_type) <= EVENTS.index("StepStarted"):
        result = night.run(*RESUME)
        assert result.code == 2
        assert "fleetmedic run" in result.err
    else:
        assert resolved(night.run(*RESUME))
        assert night.counters() == [2, 1, 1]
    night.check_books()


@pytest.mark.parametrize("obstacle", ["folder", "file as folder", "pipe", "other file"])
def test_nothing_is_sent_without_an_audit_file(night, tmp_path, obstacle):
    path = tmp_path / "obstacle"
    if obstacle == "folder":
        path.mkdir()
    elif obstacle == "pipe":
        os.mkfifo(path)
    else:
        path.write_text("notes\n")
    named = path / "audit.jsonl" if obstacle == "file as folder" else path
    for command in (FIX_ONE, RESUME, ("audit", "list")):
        result = night.run(*command, "--audit-file", named)
        assert result.code == 2
        assert str(named) in result.err
    assert not [call for call in night.proxy.calls if call.method == "PATCH"]
    assert list(tmp_path.iterdir()) == [path]
    assert not path.is_file() or path.read_text() == "notes\n"


@pytest.mark.parametrize(("stage", "writes"), [("dry run", 0), ("write", 1)])
def test_a_run_stops_when_its_file_is_rotated_away(night, stage, writes):
    aside = night.audit_file.with_suffix(".1")
    night.at(stage, p.after(lambda call: night.audit_file.rename(aside)), times=1)
    result = night.run(*FIX_ALL)
    assert (result.code, len(night.proxy.writes)) == (2, writes)
    assert "moved" in result.err
    aside.replace(night.audit_file)
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 2, 2]
    night.check_books()


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate])
def test_no_write_follows_a_rotation_that_other_runs_have_hidden(night, rotate):
    aside = night.audit_file.with_suffix(".1")

    def rotate_and_fill(call):
        rotate(night.audit_file, aside)
        Journal(night.audit_file).append("other", TIME, Remarked("long " * 20_000))

    night.at("write", p.after(rotate_and_fill), times=1)
    result = night.run(*FIX_ALL)
    assert (result.code, len(night.proxy.writes)) == (2, 1)
    assert resolved(night.run(*RESUME, "--audit-file", aside))
    assert night.counters() == [2, 2, 2]


def test_resume_goes_on_from_a_torn_line(night):
    night.run(*FIX_ONE)
    text = night.audit_file.read_bytes()
    night.audit_file.write_bytes(text[: text.index(b'"write-ended"') + 20])
    assert resolved(night.run(*RESUME))
    assert night.counters() == [2, 1, 1]
    assert night.run("audit", "verify").code == 0
