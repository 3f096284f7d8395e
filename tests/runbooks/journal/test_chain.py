"""What `audit verify` makes of a file that has been changed, or only saved again."""

import codecs
import json
import random
from pathlib import Path

import pytest

from runbooks.journal.chain import verify_chain
from tests.harness.cli import fleetmedic

SAMPLE = Path(__file__).with_name("audit-v1.jsonl").read_bytes()
LINES = SAMPLE.splitlines(keepends=True)
TORN = next(index for index, line in enumerate(LINES) if not line.endswith(b"}\n"))
HEAD = json.loads(LINES[-1])["hash"]


@pytest.fixture
def audit(tmp_path):
    def run(content, *words):
        path = tmp_path / "audit.jsonl"
        path.write_bytes(b"".join(content))
        return fleetmedic("audit", *words, "--audit-file", path)

    return run


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ([LINES[0], LINES[1].replace(b"likely", b"absent"), *LINES[2:]], "line 2: the record was"),
        (LINES[1:], "line 1: a record before it was removed"),
        (LINES[:4] + LINES[5:], "line 5: a record before it was removed"),
        ([*LINES[:4], LINES[5], LINES[4], *LINES[6:]], "line 5: a record before it"),
        (LINES[:5] + LINES[4:], "line 6: a record before it"),
        ([*LINES[:4], b"a remark\n", *LINES[4:]], "line 5: this is not a record"),
        ([*LINES[:TORN], b'{"v":1,"other\n', *LINES[TORN + 1 :]], "this is not a record"),
        (LINES + LINES, f"line {len(LINES) + 1}: a record before it"),
    ],
    ids=["edited", "first gone", "removed", "swapped", "doubled", "added", "remains", "joined"],
)
def test_a_change_is_found_at_its_line(audit, content, fault):
    result = audit(content, "verify")
    assert result.code == 1
    assert fault in result.out
    assert "BROKEN" in result.out


def test_any_changed_byte_is_found(tmp_path):
    chance, path = random.Random(1), tmp_path / "audit.jsonl"
    for position in chance.sample(range(5, len(SAMPLE)), 300):
        changed = bytearray(SAMPLE)
        changed[position] ^= 1
        path.write_bytes(changed)
        assert verify_chain(path, HEAD).faults, position


@pytest.mark.parametrize(
    "content",
    [SAMPLE.replace(b"\n", b"\r\n"), codecs.BOM_UTF8 + SAMPLE, SAMPLE[:-1], b"\n%s\n\n" % SAMPLE],
    ids=["CRLF", "BOM", "no last newline", "blank lines"],
)
def test_a_file_saved_by_an_editor_reads_like_a_clean_one(audit, content):
    assert audit([content], "verify", "--head", HEAD).code == 0
    for words in (("list",), ("show", "a1"), ("show", "last")):
        result = audit([content], *words)
        assert (result.code, result.out) == (0, audit(LINES, *words).out)


def test_utf16_is_named(audit):
    result = audit([SAMPLE.decode().encode("utf-16")], "verify")
    assert result.code == 2
    assert "UTF-16" in result.err


def test_only_a_head_kept_elsewhere_shows_a_cut_end(audit):
    assert audit(LINES[:-1], "verify").code == 0
    result = audit(LINES[:-1], "verify", "--head", HEAD)
    assert result.code == 1
    assert "cut off" in result.out
    assert audit([], "verify", "--head", HEAD).code == 1


def test_an_earlier_head_holds_however_it_is_typed(audit):
    earlier = json.loads(LINES[3])["hash"]
    assert audit(LINES, "verify", "--head", f" {earlier[:12].upper()} ").code == 0
    assert audit(LINES, "verify", "--head", earlier[:2]).code == 2


@pytest.mark.parametrize("change", [(b'"type":"said"', b'"type":"sung"'), (b'"v":1', b'"v":2')])
def test_a_run_that_cannot_be_read_whole_is_refused_and_the_others_open(audit, change):
    content = [*LINES[:4], LINES[4].replace(*change), *LINES[5:]]
    assert "newer fleetmedic" in audit(content, "show", "a1").err
    assert audit(content, "show", "e5").code == 0
