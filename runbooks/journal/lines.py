"""One record as one line. Its hash covers the line's own bytes, so no re-encoding can differ."""

import codecs
import re
from hashlib import sha256

import msgspec

from runbooks.journal.events import Record

VERSION = 1
START = b'{"v":'

# An event may have a field called `hash` too, and a line may be torn just after it.
_ENDING = re.compile(rb',"prev":"([0-9a-f]{64}|)","hash":"([0-9a-f]{64})"\}\Z')
_HASH_LENGTH = len(b',"hash":""}') + 64
_decoder = msgspec.json.Decoder(Record)


def seal(record: Record) -> tuple[Record, bytes]:
    """The record with its hash, and its line."""
    body = msgspec.json.encode(record).removesuffix(b',"hash":""}')
    digest = sha256(body).hexdigest()
    line = b'%s,"hash":"%s"}\n' % (body, digest.encode())
    return msgspec.structs.replace(record, hash=digest), line


def bare(line: bytes) -> bytes:
    """Without what an editor or a copy between systems may add."""
    return line.removeprefix(codecs.BOM_UTF8).strip()


def stated_hash(line: bytes) -> str | None:
    """None if the line does not end as a record does."""
    found = _ENDING.search(bare(line)[-2 * _HASH_LENGTH :])
    return found[2].decode() if found else None


def stated_prev(line: bytes) -> str | None:
    found = _ENDING.search(bare(line)[-2 * _HASH_LENGTH :])
    return found[1].decode() if found else None


def why_foreign(start: bytes) -> str:
    """Empty if a file that starts with these bytes is an audit file. Its first line may be torn."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "has been saved as UTF-16. Save it as UTF-8, or name another --audit-file."
    if bare(start).startswith(b'{"fleetmedic'):
        return "is a hand-over file. Open it with `fleetmedic import FILE`."
    if START.startswith(bare(bare(start).partition(b"\n")[0])[: len(START)]):
        return ""
    return "is not an audit file. Name another --audit-file."


def true_hash(line: bytes) -> str:
    return sha256(bare(line)[:-_HASH_LENGTH]).hexdigest()


def decode(line: bytes) -> Record | None:
    """None if this release cannot read it."""
    try:
        record = _decoder.decode(bare(line))
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError):
        return None
    return record if record.v == VERSION else None
