"""The releases of Fleet and Rancher that the library knows, and which belong together."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from packaging.version import Version

from kube.text.documents import read_document

TABLE = Path(__file__).with_suffix(".yaml")
_RELEASE = re.compile(r"\d+\.\d+\.\d+")


@cache
def _table() -> dict[str, list[str]]:
    return dict(read_document(TABLE).data)


def fleet_releases() -> list[str]:
    """Oldest first."""
    return list(_table())


@cache
def rancher_releases() -> dict[str, str]:
    """Oldest first, each with the Fleet that it installs."""
    return {rancher: fleet for fleet, ranchers in _table().items() for rancher in ranchers}


def series_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def in_series(releases: Iterable[str], series: str) -> list[str]:
    return [each for each in releases if series_of(each) == series]


def first_rancher_with(fleet: str) -> str:
    """The first that installs this release or a later patch of it. Empty if none does yet."""
    for rancher, own in rancher_releases().items():
        if series_of(own) == series_of(fleet) and Version(own) >= Version(fleet):
            return rancher
    return ""


def is_newer_than_known(fleet: str) -> bool:
    """Than the newest of its own series, or else than all."""
    known = in_series(fleet_releases(), series_of(fleet)) or fleet_releases()
    return Version(fleet) > Version(known[-1])


def has_fix(fleet: str, fixed_in: Iterable[str]) -> bool:
    """`fixed_in` has the first release of each branch. Later branches start with the fix."""
    fixes = sorted(filter(_RELEASE.fullmatch, fixed_in), key=Version)
    needed = in_series(fixes, series_of(fleet)) or fixes[-1:]
    return bool(needed) and Version(fleet) >= Version(needed[0])


def with_rancher(fleet: str) -> str:
    """A team's file may name anything as a release, and that is shown as it is."""
    rancher = first_rancher_with(fleet) if fleet in _table() else ""
    return f"{fleet} (comes with Rancher {rancher})" if rancher else fleet
