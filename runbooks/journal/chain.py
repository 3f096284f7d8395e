"""Checks the hash chain of an audit file."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from runbooks.core.errors import UserError
from runbooks.journal import lines
from runbooks.journal.events import TornLine
from runbooks.journal.history import contents

# A shorter start would be that of some hash by chance.
_HEAD = re.compile(r"[0-9a-f]{12,64}")


@dataclass
class ChainReport:
    """`head` is the last hash. Kept elsewhere, it shows later that no tail was cut off."""

    records: int = 0
    head: str = ""
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def checked_head(given: str, source: str) -> str:
    """`source` is the command that prints such a hash."""
    head = given.strip().lower()
    if head and not _HEAD.fullmatch(head):
        raise UserError(f"--head takes a hash that {source} gave, or its first 12 digits.")
    return head


def verify_chain(path: Path, head: str = "") -> ChainReport:
    """`head` is a hash, or its start, that must be in the chain."""
    head = checked_head(head, "`audit verify`")
    if not path.exists():
        raise UserError(f"There is no audit file at {path} yet. Check --audit-file.")
    report, torn, torn_at, has_head = ChainReport(), b"", 0, not head
    for number, found in enumerate(re.finditer(rb"([^\n]*)\n?", contents(path)), 1):
        line = lines.bare(found[1])
        stated = lines.stated_hash(line)
        if not stated:
            torn, torn_at = torn + line, torn_at if torn else number
            continue
        if torn:
            _account_for(torn, torn_at, line, report)
            torn = b""
        _check_link(line, stated, number, report)
        has_head = has_head or stated.startswith(head)
    if torn:
        report.notes.append(f"line {torn_at}: incomplete, because writing it was interrupted")
    if not has_head:
        report.faults.append(f"no record has the hash {head}: the end was cut off or rewritten")
    return report


def _check_link(line: bytes, stated: str, number: int, report: ChainReport) -> None:
    if stated != lines.true_hash(line):
        report.faults.append(f"line {number}: the record was edited")
    elif lines.stated_prev(line) != report.head:
        report.faults.append(f"line {number}: a record before it was removed, added or moved")
    report.records += 1
    report.head = stated


def _account_for(torn: bytes, number: int, following: bytes, report: ChainReport) -> None:
    record = lines.decode(following)
    if record and record.event == TornLine(len(torn), sha256(torn).hexdigest()):
        report.notes.append(f"line {number}: incomplete, because writing it was interrupted")
    else:
        report.faults.append(f"line {number}: this is not a record")
