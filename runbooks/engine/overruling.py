"""The two objections that an engineer may overrule, by typing a name, on the record."""

from collections.abc import Mapping

from runbooks.core.wording import target_names
from runbooks.engine.asking import ask_or_decline
from runbooks.engine.frontend import Acknowledge, Vouch
from runbooks.engine.planning import Objection, risk_digest
from runbooks.engine.run import Run
from runbooks.engine.tally import grouped
from runbooks.journal import events as e
from runbooks.probes.detection import target_of
from runbooks.probes.view import Unproven

# What has been put to the engineer: a target and a guard, or a context in doubt.
Asked = set[tuple[str, str] | str]


def overrule(
    run: Run, step: str, objections: Mapping[str, Objection], asked: Asked, *, late: bool
) -> bool:
    """Whether one was overruled. Nothing in `asked` is asked again, and it is added to.

    With `late`, the fix has been previewed already, so these risks are new since then.
    """
    for objection in objections.values():
        if (unproven := objection.unproven) and str(unproven) not in asked:
            asked.add(str(unproven))
            if _vouch(run, step, unproven):
                return True
    new = {key: x for key, x in objections.items() if x.acknowledge and (key, x.guard) not in asked}
    for name, keys in grouped((key, each.acknowledge) for key, each in new.items()):
        asked.update((key, new[key].guard) for key in keys)
        risks = {key: new[key].reason for key in keys}
        request = Acknowledge(step, name, _all_of(risks), late)
        if acknowledge(run, request, {key: risk_digest(text) for key, text in risks.items()}):
            return True
    return False


def acknowledge(run: Run, request: Acknowledge, risks: dict[str, str]) -> bool:
    answer = ask_or_decline(run, request)
    if not answer or answer.text.strip() != request.name:
        return False
    run.emit(e.Decided(request.step, "acknowledged", request.name, answer.how, risks))
    return True


def _all_of(risks: dict[str, str]) -> str:
    """Every risk and every target is named, since only those are accepted."""
    if len(risks) == 1:
        return next(iter(risks.values()))
    texts = (f"{target_names(keys, len(keys))}: {text}" for text, keys in grouped(risks.items()))
    return "\n\n".join([*texts, f"You accept this for all {len(risks)} targets above."])


def _vouch(run: Run, step: str, unproven: Unproven) -> bool:
    cluster, endpoint = target_of(unproven.cluster), unproven.reader.endpoint
    name, context = cluster.name, endpoint.context
    answer = ask_or_decline(run, Vouch(step, name, context, endpoint.server))
    if not answer or answer.text.strip() != cluster.name:
        return False
    run.emit(e.Vouched(cluster, endpoint.context, unproven.uid, answer.how))
    return True
