"""An audit file that the members of a group share, with the rights of real users."""

import os
import stat
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from runbooks.journal.chain import verify_chain
from runbooks.journal.file import Journal, JournalError
from runbooks.journal.history import list_runs
from tests.runbooks.journal.test_appending import STARTED, TIME

ROOT, ANA, BEN, ON_CALL = 0, 61001, 61002, 61000

pytestmark = pytest.mark.skipif(os.geteuid() != ROOT, reason="only root can act as other users")


@contextmanager
def acting_as(user):
    """Each has a group of their own, and is in the shared one."""
    group, groups = os.getegid(), os.getgroups()
    try:
        os.setgroups([ON_CALL])
        os.setegid(user)
        os.seteuid(user)
        yield
    finally:
        os.seteuid(ROOT)
        os.setegid(group)
        os.setgroups(groups)


@pytest.fixture
def path():
    # Only root can enter pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        give(Path(folder), ROOT, 0o770)
        yield Path(folder, "audit.jsonl")


def give(path, owner, mode):
    path.touch()
    os.chown(path, owner, ON_CALL)
    path.chmod(mode)


def lock_of(path):
    return path.with_name("audit.jsonl.lock")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def run_as(user, path):
    journal = Journal(path)
    with acting_as(user), journal.holding(f"r{user}"):
        journal.append(f"r{user}", TIME, STARTED)


def check_both_can_run(path):
    for user in (ANA, BEN):
        run_as(user, path)
    with acting_as(ANA):
        assert [run.id for run in list_runs(path)][-2:] == [f"r{ANA}", f"r{BEN}"]
        assert verify_chain(path).faults == []
    assert mode_of(path) == mode_of(lock_of(path)) == 0o660


@pytest.mark.parametrize(("owner", "mode"), [(ROOT, 0o660), (ANA, 0o660), (ANA, 0o664)])
def test_each_member_can_use_it_after_the_other(path, owner, mode):
    give(path, owner, mode)
    check_both_can_run(path)


def test_a_new_file_in_the_group_s_folder_is_shared(path):
    path.parent.chmod(0o2770)
    check_both_can_run(path)


def test_a_private_lock_file_is_shared_once_the_audit_file_is(path):
    run_as(ANA, path)
    assert mode_of(path) == mode_of(lock_of(path)) == 0o600
    give(path, ANA, 0o660)
    with pytest.raises(JournalError, match=f"lock file {lock_of(path)} cannot be written"):
        run_as(BEN, path)
    check_both_can_run(path)


def test_a_run_as_root_locks_nobody_out(path):
    give(path, ANA, 0o600)
    run_as(ROOT, path)
    run_as(ANA, path)
    assert len(list_runs(path)) == 2


def test_a_group_that_only_reads_can_go_on_reading(path):
    give(path, ANA, 0o640)
    run_as(ANA, path)
    with acting_as(BEN):
        assert len(list_runs(path)) == 1
    with pytest.raises(JournalError, match=f"audit file {path} cannot be written"):
        run_as(BEN, path)


def test_the_error_names_the_lock_file_if_that_is_what_fails(path):
    give(path, ANA, 0o660)
    path.parent.chmod(0o755)
    with pytest.raises(JournalError, match=f"lock file {lock_of(path)} cannot be written"):
        run_as(ANA, path)
    give(lock_of(path), ROOT, 0o660)
    check_both_can_run(path)


def test_a_link_in_place_of_the_lock_file_shares_nothing(path):
    private = path.with_name("private")
    give(private, ANA, 0o600)
    give(path, ROOT, 0o660)
    lock_of(path).symlink_to(private)
    with pytest.raises(JournalError, match="lock file"):
        run_as(ANA, path)
    assert mode_of(private) == 0o600
