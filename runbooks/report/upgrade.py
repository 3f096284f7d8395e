"""The check of an upgrade in words: for the terminal, the screen and a change request."""

from collections.abc import Iterator
from itertools import zip_longest

from runbooks.core.wording import count, listing, run_command
from runbooks.report import markdown as md
from runbooks.report.narration import Line, cluster_text
from runbooks.triage.report import ALL_RUNBOOKS
from runbooks.upgrade import Entry, UpgradeCheck
from runbooks.upgrade.check import MAX_DETAILED

# A terminal shows this many objects of an entry. Markdown shows all that have evidence.
FEW = 5


def verdict(check: UpgradeCheck) -> str:
    """Never "safe": only that the known risks were not found."""
    if check.risks:
        found = count(check.risks, "risk")
        return f"{found}, and some checks could not be made." if check.unchecked else f"{found}."
    if check.unchecked:
        return "Could not tell: some checks could not be made."
    return f"No risk found, of {count(check.clear, 'known risk')} for this upgrade."


def subject(check: UpgradeCheck) -> str:
    return f"From {check.running} to {check.wanted}" if check.running else f"To {check.wanted}"


def path_lines(check: UpgradeCheck) -> Iterator[Line]:
    yield from (Line("text", each) for each in check.notes)
    if len(check.steps) > 1:
        yield Line("text", "These releases must not be skipped. Install them in this order:")
        yield from (Line("text", f"{n}. {each}") for n, each in enumerate(check.steps, 1))
    elif check.steps:
        yield Line("text", f"Upgrade straight to {check.wanted}.")
    if check.prefer:
        advice = "It has fewer of these risks. Check it too, because it can have others."
        yield Line("warning", f"Prefer {check.prefer}. {advice}")


def entry_lines(entry: Entry, most: int = FEW) -> Iterator[Line]:
    start = f"With {entry.release}: " if entry.release and not entry.any_release else ""
    yield Line("text", start + entry.effect)
    for target, evidence in zip_longest(entry.objects[:most], entry.evidence[:most]):
        text = f"{target}: {evidence}" if evidence else str(target)
        yield Line("warning" if entry.release else "text", text)
    if rest := entry.objects[most:]:
        yield Line("quiet", f"And {count(rest, 'more object')}. `-o json` lists them all.")
    yield Line("text", f"Do this first: {entry.action}" if entry.release else entry.action)
    yield from (Line("command", each) for each in (*entry.commands[:most], entry.snippet) if each)


def run_targets(entry: Entry) -> list[str]:
    """A run finds many targets again by itself."""
    return [each.ref.path for each in entry.objects] if len(entry.objects) <= FEW else []


def unchecked_lines(check: UpgradeCheck) -> Iterator[Line]:
    for reason, risks in check.unchecked.items():
        named = "" if risks == [ALL_RUNBOOKS] else f" ({listing(risks, 3)})"
        yield Line("warning", reason.removesuffix(".") + named)


def upgrade_lines(check: UpgradeCheck, flags: list[str], most: int = FEW) -> Iterator[Line]:
    yield Line("quiet", cluster_text(check.here))
    yield Line("heading", f"{subject(check)}: {verdict(check)}")
    yield from path_lines(check)
    for entry in check.risks:
        yield Line("heading", f"Risk: {entry.title} ({entry.id})")
        yield from entry_lines(entry, most)
        if entry.runbook:
            yield Line("command", run_command(entry.runbook, run_targets(entry), flags))
        yield from (Line("quiet", f"See {each}") for each in entry.sources[:1])
    for entry in check.fixes:
        yield Line("heading", f"It fixes: {entry.title} ({entry.id})")
        yield from entry_lines(entry, most)
    if check.unchecked:
        yield Line("heading", "Could not check")
        yield from unchecked_lines(check)


def upgrade_markdown(check: UpgradeCheck, flags: list[str]) -> str:
    return md.from_lines("Check of a Fleet upgrade", upgrade_lines(check, flags, MAX_DETAILED))
