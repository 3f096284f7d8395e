"""The full note, as Markdown for a ticket. Long lists are cut here, and say that they were."""

from collections import Counter
from collections.abc import Iterable

from runbooks.core.wording import count, first_few, listing, sentence
from runbooks.journal.events import Outcome, write_words
from runbooks.report import markdown as md
from runbooks.report.note.model import Entry, Finding, Incident, RunFacts, Statement, Write
from runbooks.report.note.summary import clock, headline, summary, task_text

MAX_ITEMS = 10
MAX_NAMES = 40
MAX_IN_FULL = 3
MAX_ROWS = 25


def full_note(incident: Incident) -> str:
    follow_ups = [
        *first_few(map(task_text, incident.todo), MAX_ROWS, "item"),
        *map(_permanent_fix, incident.permanent_fixes),
    ]
    sources = (md.link(x.url) if x.is_link else md.code(x.url) for x in incident.sources)
    return md.document(
        [
            f"# {headline(incident)}",
            md.bullets(f"**{label}:** {text}" for label, text in summary(incident)),
            *(f"> **{x.word.capitalize()}.** {md.plain(x.meaning)}" for x in incident.marks),
            *_section("Follow-ups", md.bullets(follow_ups)),
            *_section("Contacts", _listed(incident.contacts)),
            *_section("Timeline", md.bullets(_entry(x, incident) for x in incident.timeline)),
            *_section("Writes", *_writes(incident)),
            *_section("Fixes not applied", _listed(incident.not_applied), *_proposals(incident)),
            *_section("Undo", _listed(incident.undo), _how_to_undo(incident.undo_commands)),
            *_section("Findings" if incident.faults else "Targets", _findings(incident.findings)),
            *_section("Ruled out", _listed(incident.ruled_out)),
            *_section("Could not check", _listed(incident.unchecked)),
            *_section("Sources", md.bullets(sources)),
            *_section("Runs", _where(incident.runs), md.bullets(map(_run, incident.runs))),
            "---",
            "Times are UTC. What looked like a secret reads `[redacted]`."
            f" {_audit(incident, 'show RUN')} prints a whole run, and"
            f" {_audit(incident, 'verify --head HASH')} checks that its records are unchanged.",
        ]
    )


def _section(title: str, *parts: str) -> list[str]:
    """Nothing, if there is nothing to say."""
    return [f"## {title}", *parts] if any(parts) else []


def _names(names: Iterable[str]) -> str:
    return md.plain(listing(dict.fromkeys(names), MAX_NAMES))


def _listed(statements: list[Statement]) -> str:
    """Past the limit only the targets are named."""
    items = [
        ": ".join(filter(None, [_names(each.targets), md.plain(each.text)]))
        for each in statements[:MAX_ITEMS]
    ]
    if rest := statements[MAX_ITEMS:]:
        about = _names(name for each in rest for name in each.targets)
        items.append(f"And {len(rest)} more{about and f', about {about}'}.")
    return md.bullets(items)


def _permanent_fix(fix: Statement) -> str:
    subject = f" for {_names(fix.targets)}" if fix.targets else ""
    return f"The permanent fix{subject}: {md.plain(fix.text)}"


def _entry(entry: Entry, incident: Incident) -> str:
    subject = entry.subject and f"**{md.plain(entry.subject)}:**"
    parts = [clock(entry.time, incident, seconds=True), subject, md.plain(entry.text)]
    return "\n".join([" ".join(filter(None, parts)), *map(md.block, entry.commands)])


def _writes(incident: Incident) -> list[str]:
    """The first of each step in full, then a row each with the failures first, then counts."""
    parts, brief, in_full = [], [], Counter[object]()
    for write in incident.writes:
        in_full[group := (write.run, write.step, bool(write.undoes))] += 1
        if in_full[group] <= MAX_IN_FULL:
            parts += _in_full(write)
        else:
            brief.append(write)
    if brief:
        parts += [f"### {count(brief, 'more write')}", *_in_brief(brief)]
        parts.append(f"{_audit(incident, 'show RUN -o json')} has each in full.")
    return parts


def _in_full(write: Write) -> list[str]:
    what = f"Undo of write {write.undoes}" if write.undoes else md.code(write.step)
    user = f" as {md.code(write.user)}" if write.user else ""
    undone = ", undone" if write.is_undone else ""
    facts = {
        "Object": f"{md.code(write.object)}, uid {md.code(write.uid or 'unknown')}",
        "Cluster": f"{md.code(write.context)} ({md.code(write.server)})",
        "Confirmed by": md.plain(write.confirmed_by),
        "Sent": write.time + user,
        "Looked up" if write.is_looked_up else "Answer": md.plain(write.answer),
        "Audit-Id": write.audit_id and md.code(write.audit_id),
        "Re-check": md.plain(f"{sentence(write.check)} {sentence('; '.join(write.check_stages))}"),
        "Known from": "a hand-over file" if write.is_imported else "",
    }
    return [
        f"### {write.number}. {what}: {write_words(write.outcome)}{undone}",
        md.bullets(f"{label}: {text}" for label, text in facts.items() if text),
        *_change(write.diff, write.command),
    ]


def _in_brief(writes: list[Write]) -> list[str]:
    writes = sorted(writes, key=lambda x: (x.outcome == "applied", x.check.startswith("recovered")))
    rows = [
        (
            str(each.number),
            md.code(each.object),
            md.code(each.uid),
            write_words(each.outcome),
            md.code(each.audit_id) if each.audit_id else "none",
            each.check,
        )
        for each in writes[:MAX_ROWS]
    ]
    rest: dict[str, list[str]] = {}
    for each in writes[MAX_ROWS:]:
        words = f"{write_words(each.outcome)}, {each.check.partition(' after')[0]}"
        rest.setdefault(words, []).append(each.object.partition(" ")[2])
    return [
        md.table(("No.", "Object", "uid", "Outcome", "Audit-Id", "Re-check"), rows),
        md.bullets(f"{len(names)} more {words}: {_names(names)}" for words, names in rest.items()),
    ]


def _proposals(incident: Incident) -> list[str]:
    parts = []
    for each in incident.proposals[:MAX_IN_FULL]:
        parts.append(f"{md.code(each.step)} would change {md.code(each.object)}.")
        parts += [md.bullets(map(md.plain, each.risks)), *_change(each.diff, each.command)]
    return parts


def _change(diff: list[str], command: str) -> list[str]:
    return [md.block("\n".join(diff), "diff"), *([md.block(command, "sh")] if command else [])]


def _how_to_undo(commands: list[str]) -> str:
    if not commands:
        return ""
    return (
        f"To undo what can be undone: {', '.join(map(md.code, commands))}. That is refused if"
        " someone has changed those fields since. The audit file contains their earlier values."
    )


def _findings(findings: list[Finding]) -> str:
    items = list(map(_finding, findings[:MAX_ITEMS]))
    rest: dict[str, list[str]] = {}
    for each in findings[MAX_ITEMS:]:
        rest.setdefault(each.verdict, []).append(each.target.partition(" ")[2])
    items += [f"{len(names)} more, {verdict}: {_names(names)}" for verdict, names in rest.items()]
    return md.bullets(items)


def _finding(found: Finding) -> str:
    text = f"{found.verdict} at {found.time}"
    if found.impact:
        text += f", affecting {found.impact}"
    if found.stage:
        text += f', stopped at the stage "{found.stage}"'
        text += f" since {found.since}" if found.since else ""
    evidence = md.bullets(map(md.plain, found.evidence))
    return f"{md.code(found.target)}: {md.plain(text)}\n{evidence}".rstrip()


def _where(runs: list[RunFacts]) -> str:
    labels = {label: [x for run in runs for x in run.where[label]] for label in runs[0].where}
    rows = ((label, ", ".join(map(md.code, dict.fromkeys(x)))) for label, x in labels.items() if x)
    return md.table(("Where", ""), rows)


def _run(run: RunFacts) -> str:
    outcome = run.outcome if run.outcome == "unfinished" else Outcome(run.outcome).words
    parts = [f"{md.code(run.id)}: {md.code(run.runbook)}, started at {run.started}, {outcome}."]
    if run.parent:
        parts.append(f"Run {md.code(run.parent)} handed over to it.")
    if run.continued_by:
        parts.append(f"It went on in run {', '.join(map(md.code, run.continued_by))}.")
    if run.head:
        parts.append(f"Its last record has the hash {md.code(run.head)}.")
    return " ".join(parts)


def _audit(incident: Incident, words: str) -> str:
    return md.code(f"fleetmedic audit {words}{' --simulated' * incident.is_simulated}")
