"""What there is to learn from: a finding of triage, or a run in the audit file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from runbooks.authoring.learning.evidence import captured_clusters, stand_in
from runbooks.authoring.learning.wording import pattern_for
from runbooks.catalog import Catalog
from runbooks.core.errors import Unknown, UserError
from runbooks.core.model import Cause, Target
from runbooks.core.wording import listing, sentence
from runbooks.engine.diagnosis import quoted_messages
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.probes.clusters import ClusterSet
from runbooks.probes.scope import Scope
from runbooks.triage import Finding
from runbooks.triage.snapshot import Recording, record


@dataclass(frozen=True)
class Incident:
    """All of its text is redacted. `done` says what was done about it, if that is known.

    `clusters` gives the keys of a scenario that set it up, and the path of its target there.
    """

    runbook: str
    target: Target
    cause: Cause | None
    messages: list[str]
    time: datetime
    clusters: Callable[[], tuple[dict[str, Any], str] | None]
    done: str = ""

    @property
    def wording(self) -> tuple[str, str]:
        """The first message that can be recognised again, and its pattern. Both may be empty."""
        names = [self.target.name, self.target.namespace, self.target.cluster]
        pairs = ((each, pattern_for(each, names)) for each in self.messages)
        return next((pair for pair in pairs if pair[1]), ("", ""))


def of_finding(clusters: ClusterSet, catalog: Catalog, wanted: str) -> Incident:
    """Raises NoConnection or UserError. It only reads."""
    recording = record(clusters, catalog)
    findings = [each for each in recording.report.findings if each.target.resource]
    if not findings:
        raise UserError(
            "Triage finds nothing here to learn from. For an incident that is over, name its run"
            " with --run, or a snapshot of it with --from."
        )
    return _chosen([_found(each, recording, catalog) for each in findings], wanted)


def _found(finding: Finding, recording: Recording, catalog: Catalog) -> Incident:
    view, messages = recording.view, []
    with suppress(Unknown):
        if obj := view.management.get(finding.target.ref):
            messages = quoted_messages(Scope(view, finding.runbook, catalog.library).on(obj))
    clusters = partial(captured_clusters, finding, recording)
    time = recording.report.time
    return Incident(finding.runbook.id, finding.target, finding.cause, messages, time, clusters)


def of_run(state: RunState, wanted: str) -> Incident:
    """Raises UserError. The audit file has the errors of the targets, and not the objects."""
    found = [x for x in state.events(e.Diagnosed) if x.verdict in ("confirmed", "likely")]
    if not found:
        raise UserError(f"Run {state.id} found no incident. Name another run.")
    started, time = state.started, state.records[0].time
    incidents = [
        Incident(
            started.runbook,
            each.target,
            each.cause,
            each.messages,
            time,
            partial(stand_in, each, started.cluster.fleet),
        )
        for each in found
    ]
    # Only the first targets of a large run have their messages recorded.
    quoted = [each for each in incidents if each.messages and not wanted]
    return replace(_chosen(quoted or incidents, wanted), done=_what_was_done(state))


def _chosen(incidents: Sequence[Incident], wanted: str) -> Incident:
    """Without a name, one whose cause is not known. Those with the same wording count as one."""
    if name := wanted.strip():
        fitting = [x for x in incidents if name in _names(x.target)]
        if not fitting:
            known = listing((each.target.key for each in incidents), 10)
            raise UserError(f"Nothing was found on `{name[:200]}`. Choose from: {known}.")
    else:
        fitting = [each for each in incidents if not each.cause] or list(incidents)
    if len({each.target.key for each in fitting}) > 1:
        distinct = {(each.runbook, each.wording[1]): each for each in reversed(fitting)}
        if len(distinct) > 1:
            keys = listing(sorted({each.target.key for each in distinct.values()}), 10)
            raise UserError(f"There is more than one incident. Choose one with --target: {keys}.")
    return min(fitting, key=lambda each: bool(each.cause))


def _names(target: Target) -> tuple[str, ...]:
    return target.key, target.ref.path, target.name, target.display_name


def _what_was_done(state: RunState) -> str:
    by_hand = {each.step for each in state.events(e.Decided) if each.decision == "did"}
    steps = by_hand | {write.intent.step for write in state.standing_writes}
    titles = "; ".join(step.title for step in state.steps if step.id in steps)
    outcome = state.ended.outcome.words if state.ended else "unfinished"
    told = [f'The run of {state.records[0].time:%Y-%m-%d} ended as "{outcome}"']
    told += [f"Its steps were: {titles}"] if titles else []
    told += [f"Remark: {each.text}" for each in state.events(e.Remarked) if each.text]
    return " ".join(map(sentence, told))
