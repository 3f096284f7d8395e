"""Checks an upgrade of Fleet before it is made."""

from runbooks.upgrade.check import Entry, UpgradeCheck, check_upgrade
from runbooks.upgrade.path import Release

__all__ = ["Entry", "Release", "UpgradeCheck", "check_upgrade"]
