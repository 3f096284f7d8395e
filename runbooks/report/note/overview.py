"""The top of a note, which is all that the next person may read, and its foot."""

from collections import Counter
from collections.abc import Iterator

from kube import shell
from runbooks.core.clock import format_time, skew_warning
from runbooks.core.wording import count, run_command, sentence
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report import markdown as md
from runbooks.report.note.parts import audit_command, names, section

MAX_EVIDENCE = 2


def opening(state: RunState) -> list[str]:
    marks = list(_marks(state))
    prefix = f"[{', '.join(word for word, _ in marks)}] " if marks else ""
    facts = {
        **(_request(state) if state.is_requested else _incident(state)),
        "Impact": _impact(state),
        f"State at {format_time(state.records[-1].time)}": _state(state),
        "Next": _next(state),
    }
    return [
        f"# {md.text(prefix + state.started.title)}",
        *(f"> **{word.capitalize()}.** {meaning}" for word, meaning in marks),
        md.bullets(f"**{label}:** {text}" for label, text in facts.items() if text),
    ]


def setting(state: RunState) -> list[str]:
    started = state.started
    places = [started.cluster, *(each.cluster for each in state.events(e.Resumed))]
    digests = [started.digest, *(each.digest for each in state.events(e.Revised))]
    values: dict[str, list[str]] = {
        "Context": [each.context for each in places],
        "Server": [each.server for each in places],
        "Role of the cluster": [each.role for each in places],
        "User": [each.user or "unknown" for each in places],
        "Local account": [each.login for each in state.records],
        "Downstream contexts": started.downstream or ["none"],
        "Read through Rancher": [each.read_through for each in state.events(e.Diagnosed)],
        "Workspace": [started.namespace],
        "Fleet": [each.fleet or "unknown" for each in places],
        "Kubernetes": [each.kubernetes or "unknown" for each in places],
        "fleetmedic": [started.fleetmedic],
        "Runbook": [f"{started.runbook} {digest[:12]}" for digest in digests],
        "Handed over by run": [started.parent],
    }
    rows = [
        (label, ", ".join(map(md.code, dict.fromkeys(filter(None, texts)))))
        for label, texts in values.items()
        if any(texts)
    ]
    began = ("Started", format_time(state.records[0].time))
    return section("Where", md.table(("Run", md.code(state.id)), [began, *rows]))


def closing(state: RunState) -> list[str]:
    proof = ""
    if head := state.records[-1].hash:
        verify = audit_command(state, "verify --head HASH")
        proof = f" Its last record has the hash {md.code(head)}, for {verify}."
    return [
        *section("Sources", md.bullets(map(md.text, state.started.sources))),
        "---",
        "Times are UTC. What looked like a secret reads `[redacted]`."
        f" {audit_command(state, f'show {state.id}')} prints the whole run.{proof}",
    ]


def _marks(state: RunState) -> Iterator[tuple[str, str]]:
    modes = {state.started.mode, *(each.mode for each in state.events(e.Resumed))}
    if state.simulated:
        yield "simulated", f"This is the scenario {md.code(state.started.scenario)}, not a cluster."
    if captured := state.here.captured_at:
        when = "an unknown time" if state.here.captured_at_is_guess else md.code(captured)
        yield "from a dump", f"It shows the cluster as captured at {when}."
    if state.here.clock_skew:
        yield "clocks differ", md.text(skew_warning(state.here.clock_skew))
    if modes == {"read-only"}:
        yield "read-only", "Fixes were shown, and none was sent."
    if not state.ended:
        yield "unfinished", "The run was interrupted or is still running."


def _present(state: RunState) -> list[e.Diagnosed]:
    found = (each for each in state.targets.values() if not each.absent)
    return [
        x.diagnosis for x in found if x.diagnosis.verdict in ("confirmed", "likely", "requested")
    ]


def _incident(state: RunState) -> dict[str, str]:
    return {"Symptom": _symptom(state), "Cause": _cause(state)}


def _request(state: RunState) -> dict[str, str]:
    asked = f"The procedure {md.code(state.started.runbook)} was requested."
    before = " ".join(map(sentence, _present(state)[0].evidence)) if _present(state) else ""
    return {"Request": asked, "Before it": md.text(before)}


def _symptom(state: RunState) -> str:
    """What was seen on the first target. The findings have the others."""
    if not (present := _present(state)):
        return "This incident was not found."
    seen = " ".join(map(sentence, present[0].evidence[:MAX_EVIDENCE])) or state.started.title
    if others := present[1:]:
        seen += f" See the findings for {count(others, 'more target')}."
    return md.text(seen)


def _cause(state: RunState) -> str:
    """The cases that were found, or else the runbook's summary of an incident that was seen."""
    if not (present := _present(state)):
        return ""
    hedge = "Likely, not confirmed. " if all(each.verdict == "likely" for each in present) else ""
    causes = {each.cause.id: each.cause.text for each in reversed(present) if each.cause}
    found = " ".join(map(sentence, reversed(causes.values())))
    return md.text(hedge + (found or state.started.summary or state.started.title))


def _impact(state: RunState) -> str:
    if not (present := _present(state)):
        return "None was found."
    kinds = Counter(each.target.kind for each in present)
    counted = ", ".join(count(number, kind) for kind, number in kinds.items())
    impact = present[0].impact if len(present) == 1 else ""
    affected = f", affecting {impact}" if impact else ""
    keys = (each.target.key for each in present)
    return f"{md.text(counted)} ({names(keys, 5)}){md.text(affected)}."


def _state(state: RunState) -> str:
    outcomes = Counter(
        e.write_words(write.outcome) + (" and undone" if write.undone else "")
        for write in state.writes.values()
        if not (write.intent.undoes and write.outcome == "applied")
    )
    made = "; ".join(f"{count(number, 'write')} {words}" for words, number in outcomes.items())
    written = sentence(made) or "fleetmedic wrote nothing."
    if state.ended:
        return md.prose(f"{state.ended.outcome.words.capitalize()}. {state.ended.reason} {written}")
    where = f" at the step {md.code(state.current)}" if state.current else ""
    recovered = sum(each.resolved for each in state.targets.values())
    done = "verified" if state.is_requested else "recovered"
    progress = f"{recovered} of {count(state.targets, 'target')} {done}."
    return f"Unfinished{where}. {progress} {written}"


def _next(state: RunState) -> str:
    if state.simulated:
        return "Nothing, as no cluster was involved."
    resume = md.code(state.command("resume"))
    again = md.code(shell.join(["fleetmedic", "triage", *state.cluster_flags]))
    if any(write.outcome == "unknown" for write in state.writes.values()):
        return f"A write's outcome is unknown. Look it up with {resume} before anything else."
    if state.read_only and _present(state) and not state.handovers:
        targets = state.targets if state.is_requested else ()
        command = md.code(run_command(state.started.runbook, targets, state.cluster_flags))
        return f"To apply a fix, run {command} on the live cluster with permission to write."
    if not state.ended:
        return f"Continue with {resume}."
    if state.ended.next:
        return f"Continue with {md.code(state.ended.next)}."
    if state.ended.outcome is e.Outcome.RESOLVED:
        return f"Do the follow-ups below. Then run {again} to look for other faults."
    if state.ended.outcome is e.Outcome.COULD_NOT_TELL:
        return "Get access to what could not be checked, and run the runbook again."
    if state.ended.outcome is e.Outcome.UNDONE and not state.is_requested:
        return f"Without the fix, the incident may be back. Run {again} to see."
    return f"Run {again} to see what is wrong now."
