"""Judges the library's risks on this installation, and finds what the new release would fix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from kube.objects import Ref
from runbooks.catalog import Catalog
from runbooks.core.errors import NoDownstream, Unknown
from runbooks.core.model import Cause, ClusterInfo, Target
from runbooks.core.names import SETTINGS
from runbooks.core.paths import dig
from runbooks.core.redaction import redact_fields
from runbooks.core.releases import fleet_releases, has_fix, in_series, series_of
from runbooks.core.versions import in_ranges, version_of
from runbooks.core.wording import first_few, listing
from runbooks.format.cases import Manual
from runbooks.format.common import listed
from runbooks.format.risks import Risk
from runbooks.format.runbook import Runbook
from runbooks.language.expressions import render, unexpected
from runbooks.probes import detection
from runbooks.probes.causes import instructions
from runbooks.probes.clusters import ClusterSet
from runbooks.probes.scope import Scope
from runbooks.probes.view import View
from runbooks.triage import Report
from runbooks.triage.report import ALL_RUNBOOKS, NO_CONTEXT
from runbooks.triage.thorough import thorough_triage
from runbooks.upgrade import path
from runbooks.upgrade.path import Release

MAX_REASONS = 3
# The objects of one risk that get their evidence and their commands.
MAX_DETAILED = 20


class Entry(Struct, frozen=True):
    """A risk or a fix. Its text is redacted, and `evidence` is in the order of `objects`."""

    id: str
    title: str
    objects: list[Target]
    action: str
    effect: str = ""
    evidence: list[str] = []
    commands: list[str] = []
    snippet: str = ""
    runbook: str | None = None
    # The first release on the way in which the risk would hit.
    release: str = ""
    sources: list[str] = []
    # The risk comes with upgrading as such, and not with that release.
    any_release: bool = False


@dataclass(frozen=True)
class UpgradeCheck:
    """`running` is None if its version could not be read. `unchecked` has the risks by reason."""

    here: ClusterInfo
    time: datetime
    running: Release | None
    wanted: Release
    steps: list[Release] = field(default_factory=list)
    risks: list[Entry] = field(default_factory=list)
    fixes: list[Entry] = field(default_factory=list)
    clear: list[str] = field(default_factory=list)
    unchecked: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    prefer: Release | None = None

    @property
    def exit_code(self) -> int:
        return 1 if self.risks else 3 if self.unchecked else 0


def check_upgrade(clusters: ClusterSet, catalog: Catalog, typed: str) -> UpgradeCheck:
    """Raises UserError for a version that is unknown or not newer, and NoConnection."""
    named = path.releases_named(typed)
    report, view = thorough_triage(clusters, catalog, detailed=1)
    try:
        if report.here.role in ("downstream", "no-fleet"):
            raise Unknown(report.unchecked[0].reason)
        running, doubts = _running(view)
    except Unknown as error:
        unchecked = {redact_fields(str(error)): [ALL_RUNBOOKS]}
        return UpgradeCheck(report.here, report.time, None, named[-1], unchecked=unchecked)
    wanted, notes = path.as_installed(named, running)
    path.refuse_unless_newer(wanted, running)
    check = UpgradeCheck(report.here, report.time, running, wanted, notes=notes)
    for reason in (*doubts, *_general_doubts(report, catalog, running)):
        check.unchecked[redact_fields(reason)] = [ALL_RUNBOOKS]
    steps, hits = path.steps_between(running, wanted), list[Risk]()
    # Those that add a step come first, since that step can have risks of its own.
    for risk, runbook in sorted(catalog.risks.rows, key=lambda row: not row[0].via):
        release = _brings(risk, running, steps)
        if release and _judge(check, risk, Scope(view, runbook, catalog.library), release):
            hits.append(risk)
            steps = path.steps_between(running, wanted, {x.via for x in hits if x.via})
    fixes = _fixes(report, catalog, running, wanted)
    return replace(check, steps=steps, fixes=fixes, prefer=_patch_without(hits, wanted))


def _running(view: View) -> tuple[Release, list[str]]:
    """Raises Unknown without Fleet's version. Without Rancher's, only the path is in doubt."""
    fleet = view.fleet.version
    try:
        if not view.fleet.rancher:
            return Release(fleet), []
        setting = view.management.get(Ref(SETTINGS, "", "server-version"))
        rancher = version_of(str(dig(setting, "value") or dig(setting, "default") or ""))
    except Unknown as error:
        return Release(fleet), [f"whether Rancher needs other releases on the way: {error}"]
    return Release(fleet, rancher), []


def _general_doubts(report: Report, catalog: Catalog, running: Release) -> Iterator[str]:
    if not in_series(fleet_releases(), series_of(running.fleet)):
        yield f"what changed before Fleet {fleet_releases()[0]}, the oldest release that is known"
    for file in dict.fromkeys(each.file for each in catalog.risks.problems):
        yield f"the risks in {Path(file)}, which has mistakes. Run `fleetmedic lint` on it"
    yield from (x.reason for x in report.unchecked if x.runbook == ALL_RUNBOOKS and x.matters)


def _brings(risk: Risk, running: Release, steps: Sequence[Release]) -> Release | None:
    """The first step in which it would hit. What happens already is triage's to report."""
    if not risk.fleet:
        return steps[0]
    if in_ranges(running.fleet, listed(risk.fleet)):
        return None
    return next((each for each in steps if in_ranges(each.fleet, listed(risk.fleet))), None)


def _judge(check: UpgradeCheck, risk: Risk, base: Scope, release: Release) -> bool:
    """Adds the result to `check`, and says whether the risk would hit."""
    found: list[detection.Detection] = []
    try:
        doubts = detection.check_requirements(base.runbook, base.view)
        swept = detection.sweep(base.runbook, base, doubts)
        verdicts = [each for _, each in sorted(swept.detections.items())]
        found = [each for each in verdicts if each.found]
        unseen = [*swept.unchecked, *(each.unseen[0] for each in verdicts if not each.found)]
        if found:
            check.risks.append(_entry(risk, found, release))
    except detection.NotApplicable:
        return False
    except Exception as error:
        # One row that fails must not take the others down.
        unseen = [unexpected(error)]
    for reason in _reasons(unseen):
        check.unchecked.setdefault(redact_fields(reason), []).append(risk.id)
    if not (found or unseen):
        check.clear.append(risk.id)
    return bool(found)


def _reasons(unseen: Sequence[Unknown]) -> Iterator[str]:
    others = (str(each) for each in unseen if not isinstance(each, NoDownstream))
    yield from first_few(others, MAX_REASONS, "reason")
    if clusters := sorted({each.cluster for each in unseen if isinstance(each, NoDownstream)}):
        yield f"{NO_CONTEXT} {listing(clusters, 3)}"


def _entry(risk: Risk, found: Sequence[detection.Detection], release: Release) -> Entry:
    manual = Manual(do=risk.do, commands=risk.commands, snippet=risk.snippet)
    scopes = [each.scope for each in found[:MAX_DETAILED]]
    advice = [instructions(manual, each) for each in scopes]
    entry = Entry(
        id=risk.id,
        title=risk.title,
        objects=[each.target for each in found],
        action=advice[0].text,
        effect=render(risk.full_effect, scopes[0]),
        evidence=[render(risk.evidence, each) for each in scopes],
        commands=list(dict.fromkeys(command for each in advice for command in each.commands)),
        snippet=advice[0].snippet,
        runbook=risk.runbook,
        release=str(release),
        sources=risk.sources,
        any_release=not risk.fleet,
    )
    return redact_fields(entry)


def _patch_without(hits: Sequence[Risk], wanted: Release) -> Release | None:
    """The first later patch that has as few of these risks as any has."""

    def risks_in(release: Release) -> int:
        return sum(not x.fleet or in_ranges(release.fleet, listed(x.fleet)) for x in hits)

    best = min([wanted, *path.later_patches(wanted)], key=risks_in)
    return None if best == wanted else best


def _fixes(report: Report, catalog: Catalog, running: Release, wanted: Release) -> list[Entry]:
    seen: list[tuple[Runbook, Cause | None, Target]] = [
        *((each.runbook, each.cause, each.target) for each in report.findings),
        *(
            (catalog.working(x.runbook).runbook, x.cause, x.target)
            for x in report.notices
            if x.runbook
        ),
    ]
    entries: dict[str, Entry] = {}
    objects = defaultdict[str, list[Target]](list)
    for runbook, cause, target in seen:
        case = next((each for each in runbook.cases if cause and each.id == cause.id), None)
        fixed_in = listed(case.fixed_in) if case else []
        if cause and has_fix(wanted.fleet, fixed_in) and not has_fix(running.fleet, fixed_in):
            key = f"{runbook.id}/{cause.id}"
            objects[key].append(target)
            action = "After the upgrade, run triage. What the bug has left behind may need a fix."
            entries.setdefault(
                key, Entry(key, runbook.title, objects[key], action, cause.text, runbook=runbook.id)
            )
    return list(entries.values())
