"""Which release a version that was typed stands for, and the releases on the way there."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from packaging.version import Version

from runbooks.core.errors import UserError
from runbooks.core.releases import (
    first_rancher_with,
    fleet_releases,
    in_series,
    rancher_releases,
    series_of,
)

_TYPED = re.compile(r"[vV]?([0-9]{1,4}\.[0-9]{1,4})(\.[0-9]{1,4}|\.x)?")


class Release(NamedTuple):
    """`rancher` is empty for Fleet on its own."""

    fleet: str
    rancher: str = ""

    def __str__(self) -> str:
        fleet = f"Fleet {self.fleet}"
        return f"Rancher {self.rancher} ({fleet})" if self.rancher else fleet


def releases_named(typed: str) -> list[Release]:
    """One release or, for a series alone, all of its patches, oldest first."""
    parts = _TYPED.fullmatch(typed.strip())
    if not parts:
        raise UserError(f"`{typed[:40]}` is not a version. {_known_series()}")
    series, is_ranchers = parts[1], not parts[1].startswith("0.")
    product = "Rancher" if is_ranchers else "Fleet"
    known = in_series(rancher_releases() if is_ranchers else fleet_releases(), series)
    if not known:
        raise UserError(f"This fleetmedic does not know {product} {series}. {_known_series()}")
    if parts[2] not in (None, ".x"):
        if (version := series + parts[2]) not in known:
            raise UserError(
                f"This fleetmedic does not know {product} {version}. It knows {', '.join(known)}."
            )
        known = [version]
    return [Release(rancher_releases()[x], x) if is_ranchers else Release(x) for x in known]


def as_installed(named: Sequence[Release], running: Release) -> tuple[Release, list[str]]:
    """The newest of them that this installation can get, and remarks on how it would get it."""
    shipped = [x for x in named if running.rancher and x.fleet in rancher_releases().values()]
    wanted = (shipped or named)[-1]
    if bool(wanted.rancher) == bool(running.rancher):
        return wanted, []
    if wanted.rancher:
        return Release(wanted.fleet), [f"Rancher {wanted.rancher} comes with Fleet {wanted.fleet}."]
    if rancher := first_rancher_with(wanted.fleet):
        remark = f"Rancher installs Fleet here. Rancher {rancher} is the first that brings"
        return Release(rancher_releases()[rancher], rancher), [f"{remark} {wanted.fleet} or later."]
    return wanted, [f"Rancher installs Fleet here, and no known Rancher brings {wanted.fleet} yet."]


def refuse_unless_newer(wanted: Release, running: Release) -> None:
    if _order(wanted, running) > _order(running, wanted):
        return
    same = _order(wanted, running) == _order(running, wanted)
    problem = "is what runs here" if same else f"is a downgrade from {running}"
    later = [each for each in _releases_like(running) if _is_after(each, running)]
    choices = ", ".join(each.rancher or each.fleet for each in _newest_of_each_series(later))
    advice = f"Choose a later one, such as {choices}." if later else "No later one is known."
    raise UserError(f"{wanted} {problem}. {advice}")


def steps_between(running: Release, wanted: Release, via: Collection[str] = ()) -> list[Release]:
    """The releases to install in turn, with the wanted one last.

    Rancher supports only a move from the newest patch of one series to the next series. Fleet on
    its own needs only the series in `via`.
    """
    on_the_way = [
        each
        for each in _releases_like(running)
        if _is_after(each, running)
        and Version(series_of(each.fleet)) < Version(series_of(wanted.fleet))
        and (running.rancher or series_of(each.fleet) in via)
    ]
    return [*_newest_of_each_series(on_the_way), wanted]


def later_patches(release: Release) -> list[Release]:
    same = (x for x in _releases_like(release) if series_of(x.fleet) == series_of(release.fleet))
    return [each for each in same if _is_after(each, release)]


def _order(release: Release, other: Release) -> Version:
    """Rancher's version counts if both have one."""
    return Version(release.rancher if release.rancher and other.rancher else release.fleet)


def _is_after(release: Release, other: Release) -> bool:
    return _order(release, other) > _order(other, release)


def _releases_like(release: Release) -> list[Release]:
    if release.rancher:
        return [Release(fleet, rancher) for rancher, fleet in rancher_releases().items()]
    return list(map(Release, fleet_releases()))


def _newest_of_each_series(releases: Iterable[Release]) -> list[Release]:
    return list({series_of(each.fleet): each for each in releases}.values())


def _known_series() -> str:
    fleet, rancher = fleet_releases(), list(rancher_releases())
    return (
        f"Give a version of Fleet from {fleet[0]} to {fleet[-1]}, or of Rancher from {rancher[0]}"
        f" to {rancher[-1]}."
    )
