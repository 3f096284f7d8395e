"""The two refusals that an engineer may override, by typing a name, on the record."""

import re
from hashlib import sha256

from runbooks.core.wording import target_names
from runbooks.engine.frontend import Acknowledge, Vouch
from runbooks.engine.plan import Drafts
from runbooks.engine.run import Run, grouped
from runbooks.journal import events as e
from runbooks.probes.detection import target_of
from runbooks.probes.view import Unproven

# These change by themselves, and make no new risk.
_AGE_OR_TIME = re.compile(r"(?<![\w.-])(\d+[smhd])+(?![\w-])|\d{4}-\d\d-\d\dT[\d:.]+Z")
# What has been put to the engineer: a target and a guard, or a context in doubt.
Asked = set[tuple[str, str] | str]


def override(run: Run, step: str, drafts: Drafts, asked: Asked, *, late: bool) -> bool:
    """Whether one was overridden. Nothing in `asked` is asked again, and it is added to.

    With `late`, the fix has been previewed already, so these risks are new since then.
    """
    refusals = {key: each.refusal for key, each in drafts.items() if each.refusal}
    for refusal in refusals.values():
        if (unproven := refusal.unproven) and str(unproven) not in asked:
            asked.add(str(unproven))
            if _vouch(run, step, unproven):
                return True
    new = {key: x for key, x in refusals.items() if x.acknowledge and (key, x.guard) not in asked}
    for name, keys in grouped((key, each.acknowledge) for key, each in new.items()):
        asked.update((key, new[key].guard) for key in keys)
        risks = {key: new[key].reason for key in keys}
        request = Acknowledge(step, name, _all_of(risks), late)
        if acknowledge(run, request, {key: risk_digest(text) for key, text in risks.items()}):
            return True
    return False


def acknowledge(run: Run, request: Acknowledge, risks: dict[str, str]) -> bool:
    answer = run.ask_or_decline(request)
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
    answer = run.ask_or_decline(Vouch(step, name, context, endpoint.server))
    if not answer or answer.text.strip() != cluster.name:
        return False
    run.emit(e.Vouched(cluster, endpoint.context, unproven.uid, answer.how))
    return True


def risk_digest(text: str) -> str:
    return sha256(_AGE_OR_TIME.sub("", text).encode(errors="replace")).hexdigest()[:16]
