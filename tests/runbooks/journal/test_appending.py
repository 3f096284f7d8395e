"""Appends that are torn, or come from several processes at once."""

import codecs
import random
import stat
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from runbooks.core.model import ClusterInfo
from runbooks.journal import events as e
from runbooks.journal.chain import verify_chain
from runbooks.journal.file import Journal
from runbooks.journal.history import list_runs, load_run

TIME = datetime(2030, 1, 15, tzinfo=UTC)
STARTED = e.RunStarted("case", "Café ☕", "", "live", ClusterInfo("a", "b"), "0", [])
# A cut just after this event's `hash` looks much like the end of a record.
LOOK_ALIKE = e.Remembered("step", "target", {"size": 1, "hash": "a" * 64})

WRITER = """
import sys
from datetime import UTC, datetime
from pathlib import Path
from runbooks.journal.events import Answered
from runbooks.journal.file import Journal

journal = Journal(Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
for number in range(300):
    journal.append(sys.argv[2], datetime.now(UTC), Answered("number", str(number)))
"""


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "state" / "audit.jsonl")


def check_goes_on(journal, runs):
    """A new run can be recorded, and these earlier ones are all there is beside it."""
    assert verify_chain(journal.path).faults == []
    assert [run.id for run in list_runs(journal.path)] == runs
    assert not runs or load_run(journal.path, "last").id == runs[-1]
    journal.append("next", TIME, STARTED)
    assert verify_chain(journal.path).faults == []
    assert [load_run(journal.path, run).id for run in (*runs, "last")] == [*runs, "next"]


@pytest.mark.parametrize(
    ("runs", "run", "event"),
    [([], "torn", STARTED), (["old"], "torn", STARTED), (["old"], "old", LOOK_ALIKE)],
    ids=["first line", "start of a run", "within a run"],
)
def test_a_line_torn_anywhere_loses_nothing_else(journal, runs, run, event):
    for each in runs:
        journal.append(each, TIME, STARTED)
    kept = journal.path.stat().st_size if runs else 0
    journal.append(run, TIME, event)
    whole = journal.path.read_bytes()
    for cut in range(kept, len(whole) - 1):
        journal.path.write_bytes(whole[:cut])
        check_goes_on(journal, runs)
        assert journal.path.read_bytes().startswith(whole[:cut])


def test_the_mending_can_be_torn_too(journal):
    chance, runs = random.Random(7), []
    for number in range(150):
        size = journal.path.stat().st_size if number else 0
        journal.append(f"r{number:03}", TIME, STARTED)
        whole = journal.path.read_bytes()
        cut = chance.choice([len(whole) - 1, size + 1, *chance.sample(range(size, len(whole)), 3)])
        journal.path.write_bytes(whole[:cut])
        runs += [f"r{number:03}"] * (cut == len(whole) - 1)
    check_goes_on(journal, runs)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text + b"\0" * 20_000,
        lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
        lambda text: text[:-1],
    ],
    ids=["zeros after a power cut", "BOM and CRLF", "no last newline"],
)
def test_the_chain_goes_on_from_a_file_as_it_is_found(journal, save):
    journal.append("old", TIME, STARTED)
    journal.append("old", TIME, e.Remarked("long " * 20_000))
    journal.path.write_bytes(save(journal.path.read_bytes()))
    check_goes_on(journal, ["old"])


def test_processes_that_append_at_once_keep_one_chain(journal):
    options = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "cwd": Path(__file__).parents[3],
    }
    command = [sys.executable, "-c", WRITER, journal.path]
    writers = [subprocess.Popen([*command, name], **options) for name in "abc"]
    for writer in writers:
        with writer.stdout:
            writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    report = verify_chain(journal.path)
    assert (report.records, report.faults, report.notes) == (900, [], [])


def test_only_its_owner_can_read_the_file(journal):
    journal.append("old", TIME, STARTED)
    journal.path.chmod(0o644)
    journal.append("next", TIME, STARTED)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (journal.path, journal.path.parent)]
    assert modes == [0o600, 0o700]
