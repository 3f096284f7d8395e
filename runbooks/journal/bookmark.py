"""Shows whether the audit file was rotated: renamed, or copied and cut."""

import os
from pathlib import Path
from typing import NamedTuple, Self

# Enough for the hash at the end of a record.
_ENDING_BYTES = 80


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
