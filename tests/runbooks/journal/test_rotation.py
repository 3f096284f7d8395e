"""Another program moves or cuts the audit file while it is in use."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from runbooks.journal import events as e
from runbooks.journal.file import Journal, JournalError
from runbooks.journal.history import load_run
from tests.runbooks.journal.test_appending import STARTED, TIME

# In a process of its own, as a bus error would end the tests.
CUT_WHILE_READ = """
import os, sys
from runbooks.journal import lines
from tui.cli.root import fleetmedic

def cut(start, why_foreign=lines.why_foreign):
    os.truncate(sys.argv[-1], 0)
    return why_foreign(start)

lines.why_foreign = cut
fleetmedic(sys.argv[1:])
"""


def rename(path, aside):
    path.rename(aside)


def copy_and_truncate(path, aside):
    aside.write_bytes(path.read_bytes())
    os.truncate(path, 0)


def replace_with_copy(path, aside):
    path.rename(aside)
    path.write_bytes(aside.read_bytes())


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "audit.jsonl")


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate, replace_with_copy])
@pytest.mark.parametrize("resumed", [False, True])
def test_a_run_stops_however_long_the_new_file_is(journal, tmp_path, rotate, resumed):
    aside = tmp_path / "audit.jsonl.1"
    if resumed:
        journal.append("mine", TIME, STARTED)
    with journal.holding("mine"):
        if not resumed:
            journal.append("mine", TIME, STARTED)
        rotate(journal.path, aside)
        # Each is as long as the run's own record, so another hash is where its last one was.
        for other in ("that", "this"):
            Journal(journal.path).append(other, TIME, STARTED)
        filled = journal.path.read_bytes()
        for _ in range(2):
            with pytest.raises(JournalError, match=r"moved or truncated.*resume mine --audit-file"):
                journal.append("mine", TIME, e.Remarked("more"))
    assert journal.path.read_bytes() == filled
    assert load_run(aside, "mine").id == "mine"


def test_other_runs_in_the_same_file_do_not_stop_it(journal):
    with journal.holding("mine"):
        journal.append("mine", TIME, STARTED)
        Journal(journal.path).append("other", TIME, STARTED)
        journal.append("mine", TIME, e.Remarked("more"))
    assert len(load_run(journal.path, "mine").records) == 2


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate])
def test_a_record_does_not_count_if_the_file_goes_while_it_is_synced(journal, monkeypatch, rotate):
    with journal.holding("mine"):
        journal.append("mine", TIME, STARTED)
        monkeypatch.setattr(os, "fsync", lambda _: rotate(journal.path, Path(f"{journal.path}.1")))
        with pytest.raises(JournalError, match="moved or truncated"):
            journal.append("mine", TIME, e.Remarked("more"))


@pytest.mark.parametrize("words", ["audit verify", "audit list", "audit show last", "export last"])
def test_a_file_that_is_cut_while_it_is_read_is_an_error(journal, words):
    journal.append("old", TIME, STARTED)
    command = [sys.executable, "-c", CUT_WHILE_READ, *words.split(), "--audit-file", journal.path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert (done.returncode, done.stdout) == (2, "")
    assert "was truncated while it was read" in done.stderr
