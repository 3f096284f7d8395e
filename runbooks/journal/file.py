"""Appends to the audit file. Several processes may do so at once, and any may be killed.

Only its owner may use it, and its group if it was shared on purpose.
"""

import fcntl
import getpass
import os
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, NamedTuple, Self
from zlib import crc32

from msgspec.structs import replace

from kube.text.redaction import without_controls
from runbooks.core.errors import UserError
from runbooks.core.redaction import redact_fields
from runbooks.journal import events as e
from runbooks.journal import lines
from runbooks.journal.events import Event, Record

_DURABLE = (e.WriteIntended, e.WriteEnded, e.RunEnded, e.Remarked, e.Imported, e.DrillScored)
_TAIL_BYTES = 8192
# Enough for the hash at the end of a record.
_ENDING_BYTES = 80

_PRIVATE, _SHARED = 0o600, 0o660
# A folder with these bits gives new files its group, and lets that group make them.
_GROUP_FOLDER = stat.S_ISGID | stat.S_IWGRP


class JournalError(UserError):
    """Nothing may be written to a cluster after this."""


class Journal:
    """Every event passes the redactor on its way in, and frontends see only what is stored."""

    _held: ClassVar[set[tuple[Path, str]]] = set()
    _lock_files: ClassVar[dict[Path, int]] = {}
    _holding = threading.Lock()

    def __init__(self, path: Path) -> None:
        self.path = path
        # For each run that is held, where its latest record is.
        self._bookmarks: dict[str, Bookmark] = {}

    def append(self, run: str, time: datetime, event: Event) -> Record:
        record = Record(lines.VERSION, run, time, login(), redact_fields(event))
        return self.append_all([record])[0]

    def append_all(self, records: Sequence[Record]) -> list[Record]:
        """All of them or none, as the next links of the chain. They must have been redacted."""
        if not records:
            return []
        sealed = []
        with self._explained(), self._locked() as descriptor:
            runs = [run for run in {each.run for each in records} if run in self._bookmarks]
            for run in runs:
                self._check_in_place(run, descriptor)
            end = Bookmark.at_end(descriptor)
            prev, repair = self._repair_tail(descriptor, end.size, records[0].time)
            data = bytearray(repair)
            for each in records:
                record, line = lines.seal(replace(each, prev=prev, hash=""))
                sealed.append(record)
                prev = record.hash
                data += line
            try:
                _write_all(descriptor, bytes(data))
                if any(isinstance(each.event, _DURABLE) for each in records):
                    os.fsync(descriptor)
            except OSError:
                with suppress(OSError):
                    os.ftruncate(descriptor, end.size)
                raise
            if not end.size:
                _sync_folder(self.path.parent)
            for run in runs:
                self._bookmarks[run] = end.after(bytes(data))
                # A program that rotates files does not wait for our lock.
                self._check_in_place(run, descriptor)
            return sealed

    @contextmanager
    def holding(self, run: str) -> Iterator[None]:
        """Only one process works on a run. The system frees the lock if this process dies."""
        busy = UserError(f"Run {run} is open in another fleetmedic. Finish or quit it there first.")
        key, position = (self.path.resolve(), run), crc32(run.encode())
        # No lock file is made beside a path that turns out to be something else.
        with self._explained(), self._locked() as audit_file, self._holding:
            start = Bookmark.at_end(audit_file)
            descriptor = self._lock_file(key[0], start.file)
            if key in self._held:
                raise busy
            try:
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, position)
            except (BlockingIOError, PermissionError):
                raise busy from None
            self._held.add(key)
            self._bookmarks[run] = start
        try:
            yield
        finally:
            with self._holding:
                self._held.discard(key)
                del self._bookmarks[run]
                fcntl.lockf(descriptor, fcntl.LOCK_UN, 1, position)
                if not any(path == key[0] for path, _ in self._held):
                    os.close(self._lock_files.pop(key[0]))

    def _check_in_place(self, run: str, descriptor: int) -> None:
        bookmark = self._bookmarks.get(run)
        if bookmark and not (bookmark.is_in(descriptor) and bookmark.is_named(self.path)):
            raise JournalError(
                f"The audit file {self.path} was moved or truncated during run {run}."
                " Nothing is sent to a cluster without a record. Find the earlier file, and"
                f" continue with `fleetmedic resume {run} --audit-file FILE`."
            )

    def _lock_file(self, path: Path, audit_file: os.stat_result) -> int:
        """Kept open while any run is held, since closing any descriptor frees all of its locks."""
        if path not in self._lock_files:
            lock = path.with_name(f"{path.name}.lock")
            try:
                self._lock_files[path] = _open_lock_file(lock, audit_file)
            except OSError as error:
                raise JournalError(
                    f"The lock file {lock} cannot be written: {error.strerror}. No run starts"
                    f" without it. Create it as an empty file with the owner, group and mode of"
                    f" {path.name}, or name another --audit-file."
                ) from None
        return self._lock_files[path]

    @contextmanager
    def _locked(self) -> Iterator[int]:
        descriptor = _open_audit_file(self.path)
        try:
            if not self.path.is_file():
                raise JournalError(f"{self.path} is not a file. Name another --audit-file.")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            if why := lines.why_foreign(os.pread(descriptor, 16, 0)):
                raise JournalError(f"{self.path} {why}")
            _shut_out_others(descriptor)
            yield descriptor
        finally:
            os.close(descriptor)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            folder = "" if error.filename in (None, str(self.path)) else f" ({error.filename})"
            raise JournalError(
                f"The audit file {self.path} cannot be written: {error.strerror}{folder}. Nothing"
                " is sent to a cluster without a record. Free some space, fix the permissions, or"
                " name another --audit-file."
            ) from None

    def _repair_tail(self, descriptor: int, size: int, time: datetime) -> tuple[str, bytes]:
        """The hash to continue from, and what must be appended before a new record."""
        prev, torn, ended = _tail(descriptor, size)
        data = b"" if ended else b"\n"
        if torn:
            event = e.TornLine(len(torn), sha256(torn).hexdigest())
            record, line = lines.seal(Record(lines.VERSION, "", time, login(), event, prev=prev))
            return record.hash, data + line
        return prev, data


def _tail(descriptor: int, size: int) -> tuple[str, bytes, bool]:
    """The last record's hash, any remains after it, and whether the last line is ended."""
    length = _TAIL_BYTES
    while True:
        data = os.pread(descriptor, length, max(size - length, 0))
        torn: list[bytes] = []
        for line in reversed(data.split(b"\n")):
            if prev := lines.stated_hash(line):
                return prev, b"".join(torn), data.endswith(b"\n")
            torn.insert(0, lines.bare(line))
        if length >= size:
            return "", b"".join(torn), not data or data.endswith(b"\n")
        length *= 8


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _sync_folder(folder: Path) -> None:
    # Some file systems cannot sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def login() -> str:
    try:
        return without_controls(getpass.getuser())
    except (KeyError, OSError):
        return str(os.getuid())


class Bookmark(NamedTuple):
    """Which file it was, how long, and how it ended. Later records leave all of that true."""

    file: os.stat_result
    size: int
    ending: bytes

    @classmethod
    def at_end(cls, descriptor: int) -> Self:
        file = os.fstat(descriptor)
        start = max(file.st_size - _ENDING_BYTES, 0)
        return cls(file, file.st_size, os.pread(descriptor, file.st_size - start, start))

    def after(self, appended: bytes) -> Self:
        return self._replace(size=self.size + len(appended), ending=appended[-_ENDING_BYTES:])

    def is_in(self, descriptor: int) -> bool:
        """A file that was cut may have grown to its old size again, with other hashes."""
        ending = os.pread(descriptor, len(self.ending), self.size - len(self.ending))
        return ending == self.ending and os.path.samestat(self.file, os.fstat(descriptor))

    def is_named(self, path: Path) -> bool:
        try:
            return os.path.samestat(self.file, path.stat())
        except FileNotFoundError:
            return False


def _open_audit_file(path: Path) -> int:
    """A new file is private, unless its folder belongs to a group."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, is_new = _open(path)
    with suppress(OSError):
        if is_new and path.parent.stat().st_mode & _GROUP_FOLDER == _GROUP_FOLDER:
            os.fchmod(descriptor, _SHARED)
    return descriptor


def _shut_out_others(descriptor: int) -> None:
    """Only the owner can. A mode such as 0644 comes from a copy, and was not meant to share."""
    mode = os.fstat(descriptor).st_mode
    if mode & stat.S_IRWXO:
        with suppress(PermissionError):
            os.fchmod(descriptor, _SHARED if mode & stat.S_IWGRP else _PRIVATE)


def _open_lock_file(path: Path, audit_file: os.stat_result) -> int:
    """Whoever may write the audit file may write this one, as far as we can arrange it."""
    # In a shared folder, a link could lead to a file that must keep its own permissions.
    descriptor, _ = _open(path, os.O_NOFOLLOW)
    if os.fstat(descriptor).st_nlink == 1:
        with suppress(OSError):
            os.fchown(descriptor, audit_file.st_uid if os.geteuid() == 0 else -1, audit_file.st_gid)
            os.fchmod(descriptor, _SHARED if audit_file.st_mode & stat.S_IWGRP else _PRIVATE)
    return descriptor


def _open(path: Path, flags: int = 0) -> tuple[int, bool]:
    """Also says whether it is new. Linux can refuse O_CREAT on another user's existing file."""
    flags |= os.O_RDWR | os.O_APPEND
    try:
        return os.open(path, flags), False
    except FileNotFoundError:
        return os.open(path, flags | os.O_CREAT, _PRIVATE), True
