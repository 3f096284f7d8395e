"""A run as `-o json` gives it. Keys are only ever added."""

from typing import Any

import msgspec
from msgspec import UNSET

from runbooks.actions.fields import path_text
from runbooks.core.clock import format_time
from runbooks.core.model import Change, ClusterInfo, FieldChange, Target
from runbooks.journal import events as e
from runbooks.journal.progress import WriteState
from runbooks.journal.state import RunState
from runbooks.triage.deliveries import Delivery


def run_json(state: RunState) -> dict[str, Any]:
    ended = state.ended
    return {
        "run": state.id,
        "runbook": state.started.runbook,
        "started": format_time(state.records[0].time),
        "mode": state.started.mode,
        "simulated": state.simulated,
        "imported": state.hearsay.is_there,
        "cluster": cluster_json(state.here),
        "time_is_guess": state.here.captured_at_is_guess,
        "clock_skew_seconds": state.here.clock_skew,
        "outcome": ended.outcome.value if ended else "unfinished",
        "reason": ended.reason if ended else "",
        "next": ended.next if ended else state.command("resume"),
        "targets": [
            {
                **target_json(each.target),
                "verdict": each.diagnosis.verdict,
                "cause": each.diagnosis.cause,
                "stage": each.diagnosis.stage,
                "since": each.diagnosis.since,
                "evidence": each.diagnosis.evidence,
                "unseen": each.diagnosis.unseen,
                "read_through": each.diagnosis.read_through or None,
                "resolved": each.resolved,
                "dropped": each.dropped,
            }
            for each in state.targets.values()
        ],
        "unchecked": [{"what": x.what, "reason": x.reason} for x in state.events(e.Unchecked)],
        "steps": [
            {"id": step.id, "kind": step.kind, "result": state.results.get(step.id)}
            for step in state.steps
        ],
        "previews": [
            {"step": preview.step, "dry_run": preview.dry_run, **_change_json(change)}
            for preview in state.events(e.Previewed)
            for change in preview.changes
        ],
        "writes": [_write_json(write) for write in state.writes.values()],
        "manual": [
            {"step": x.step, "text": x.text, "commands": x.commands, "snippet": x.snippet}
            for x in state.events(e.Instructed)
        ],
    }


def target_json(target: Target) -> dict[str, str]:
    shown = {"display_name": target.display_name} if target.display_name else {}
    return {"kind": target.kind, "namespace": target.namespace, "name": target.name, **shown}


def cluster_json(here: ClusterInfo) -> dict[str, str]:
    keys = ("context", "server", "user", "role", "kubernetes", "fleet", "captured_at", "workspace")
    return {key: getattr(here, key) for key in keys}


def _change_json(change: Change) -> dict[str, Any]:
    return {
        "context": change.context,
        "object": target_json(change.object),
        "method": change.method,
        "fields": [_field_json(field) for field in change.fields],
        "kubectl": change.command,
        "undoable": not change.no_undo,
    }


def _field_json(field: FieldChange) -> dict[str, Any]:
    values = {"path": path_text(field.path), "before": field.before, "after": field.after}
    return {key: value for key, value in values.items() if value is not UNSET}


def _write_json(write: WriteState) -> dict[str, Any]:
    return {
        "step": write.intent.step,
        **_change_json(write.intent.change),
        "outcome": write.outcome,
        "audit_id": write.end.audit_id if write.end else "",
        "is_undo": bool(write.intent.undoes),
        "undone": write.undone,
    }


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    return msgspec.structs.asdict(delivery) | {"source": target_json(delivery.source)}
