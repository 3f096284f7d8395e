"""The files in an archive, a folder or a stream, read in place and within limits."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from kube.errors import ConfigError

MIB = 1 << 20
DAMAGE = (
    EOFError,
    OSError,
    RecursionError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
"""What reading a cut or corrupt archive raises."""

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Limits:
    """For all paths together, but for `file_bytes`."""

    members: int = 200_000
    unpacked_bytes: int = 4096 * MIB
    file_bytes: int = 256 * MIB
    kept_bytes: int = 512 * MIB
    values: int = 10_000_000


class LimitExceeded(ConfigError):
    pass


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._spent = dict.fromkeys(("members", "unpacked_bytes", "kept_bytes", "values"), 0)

    def spend(self, what: str, amount: int, name: str) -> None:
        self._spent[what] += amount
        self.check(what, self._spent[what], name)

    def check(self, what: str, amount: int, name: str) -> None:
        limit = getattr(self.limits, what)
        if amount > limit:
            size = f"{limit / MIB:,g} MiB"
            stated = {
                "members": f"{limit:,} files",
                "unpacked_bytes": f"{size} unpacked",
                "file_bytes": f"{size} for one file",
                "kept_bytes": f"{size} of objects and logs",
                "values": f"{limit:,} lines and values",
            }[what]
            raise LimitExceeded(
                f"{name} is past the limit of {stated}. Capture fewer namespaces or kinds."
            )


class Member:
    """One file. It can be read once, and only until the next member is asked for."""

    def __init__(self, name: str, file: IO[bytes], size: int, budget: Budget) -> None:
        budget.spend("unpacked_bytes", size, name)
        self.name, self._file, self._size, self._budget = name, file, size, budget

    @cached_property
    def head(self) -> bytes:
        return self._file.read(2048)

    def read(self) -> bytes:
        self._budget.check("file_bytes", self._size, self.name)
        buffer = io.BytesIO()
        for chunk in self._chunks():
            self._budget.check("file_bytes", buffer.tell() + len(chunk), self.name)
            self._budget.spend("kept_bytes", len(chunk), self.name)
            buffer.write(chunk)
        return buffer.getvalue()

    def tail(self, size: int) -> bytes:
        """The whole lines among the last bytes."""
        kept, length = b"", 0
        for chunk in self._chunks():
            kept, length = (kept + chunk)[-size:], length + len(chunk)
            self._budget.check("unpacked_bytes", length, self.name)
        self._budget.spend("kept_bytes", len(kept), self.name)
        return kept if length <= size else kept.partition(b"\n")[2]

    def _chunks(self) -> Iterator[bytes]:
        yield self.head
        yield from iter(lambda: self._file.read(MIB), b"")


def is_archive(head: bytes) -> bool:
    return head.startswith((*_DECOMPRESSORS, _ZIP)) or _is_tar(head)


def files_in(folder: Path, budget: Budget) -> list[Path]:
    """Regular files only: a link could lead out of the folder, and a pipe might never end."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        budget.spend("members", len(names) + len(folders), str(folder))
        paths = (Path(parent, name) for name in sorted(names))
        found += [path for path in paths if path.is_file() and not path.is_symlink()]
    return found


def members(file: IO[bytes], name: str, budget: Budget) -> Iterator[Member]:
    """The members of an archive, or else the file itself under `name`. May raise `DAMAGE`."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = _peek(file)
    if head.startswith(_ZIP):
        yield from _zip_members(file, name, budget)
        return
    for magic, decompress in _DECOMPRESSORS.items():
        if head.startswith(magic):
            file, size = decompress(file), 0
    if _is_tar(_peek(file)):
        yield from _tar_members(file, name, budget)
    else:
        yield Member(name, file, size, budget)


def _peek(file: IO[bytes]) -> bytes:
    head = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    return head


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _zip_members(file: IO[bytes], name: str, budget: Budget) -> Iterator[Member]:
    try:
        with zipfile.ZipFile(file) as archive:
            budget.spend("members", len(archive.infolist()), name)
            for info in archive.infolist():
                with archive.open(info) as content:
                    yield Member(info.filename, content, info.file_size, budget)
    except (RuntimeError, ValueError):
        raise ConfigError(f"{name} is encrypted or an unusual zip. Unpack it first.") from None


def _tar_members(file: IO[bytes], name: str, budget: Budget) -> Iterator[Member]:
    stream = _TarStream(file, name, budget)
    try:
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:") as archive:
            while info := archive.next():
                budget.spend("members", 1, name)
                if info.size < 0:
                    raise tarfile.ReadError("a member has a negative size")
                if info.isreg() and not info.issparse() and (data := archive.extractfile(info)):
                    yield Member(info.name, data, info.size, budget)
    except ValueError as error:
        raise tarfile.ReadError(error) from None
    # tarfile takes a missing or broken header for the end of the archive.
    if stream.last_read != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    file.read(MIB)  # The checksum of a compressed stream is tested at its end.


class _TarStream:
    """Holds tarfile to the limits: it would believe any size that a header states."""

    def __init__(self, file: IO[bytes], name: str, budget: Budget) -> None:
        self._file, self._name, self._budget = file, name, budget
        self.tell = file.tell
        self.last_read = b""

    def read(self, size: int) -> bytes:
        if not 0 <= size <= 2 * MIB:
            raise tarfile.ReadError("a header is far too long")
        self._budget.check("unpacked_bytes", self.tell() + size, self._name)
        self.last_read = self._file.read(size)
        return self.last_read

    def seek(self, position: int) -> int:
        self._budget.check("unpacked_bytes", position, self._name)
        return self._file.seek(position)

    def seekable(self) -> bool:
        return True
