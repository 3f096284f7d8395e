"""Who may use an audit file: its owner, and its group if it was shared on purpose."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_PRIVATE, _SHARED = 0o600, 0o660
# A folder with these bits gives new files its group, and lets that group make them.
_GROUP_FOLDER = stat.S_ISGID | stat.S_IWGRP


def open_audit_file(path: Path) -> int:
    """A new file is private, unless its folder belongs to a group."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, is_new = _open(path)
    with suppress(OSError):
        if is_new and path.parent.stat().st_mode & _GROUP_FOLDER == _GROUP_FOLDER:
            os.fchmod(descriptor, _SHARED)
    return descriptor


def shut_out_others(descriptor: int) -> None:
    """Only the owner can. A mode such as 0644 comes from a copy, and was not meant to share."""
    mode = os.fstat(descriptor).st_mode
    if mode & stat.S_IRWXO:
        with suppress(PermissionError):
            os.fchmod(descriptor, _SHARED if mode & stat.S_IWGRP else _PRIVATE)


def open_lock_file(path: Path, audit_file: os.stat_result) -> int:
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
