"""The two objections that an engineer may overrule, by typing a name, on the record."""

from collections.abc import Iterable

from kube.redaction import clean_text
from runbooks.engine.asking import ask_or_decline
from runbooks.engine.front import Acknowledge, Vouch
from runbooks.engine.planning import Objection
from runbooks.engine.sitting import Sitting
from runbooks.evidence.detection import target_of
from runbooks.evidence.look import Unproven
from runbooks.journal import events as e

MAX_RISKS = 10


def overrule(sitting: Sitting, step: str, objections: Iterable[Objection], asked: set[str]) -> bool:
    """Whether one was overruled. Nothing in `asked` is asked again, and it is added to."""
    objections = list(objections)
    for objection in objections:
        name, unproven = objection.acknowledge, objection.unproven
        topic = name or str(unproven or "")
        if not topic or topic in asked:
            continue
        asked.add(topic)
        risks = list(dict.fromkeys(each.reason for each in objections if each.acknowledge == name))
        if unproven and _vouch(sitting, step, unproven):
            return True
        if name and acknowledge(sitting, step, name, "\n\n".join(risks[:MAX_RISKS])):
            return True
    return False


def acknowledge(sitting: Sitting, step: str, name: str, risk: str) -> bool:
    answer = ask_or_decline(sitting, Acknowledge(step, name, clean_text(risk)))
    if not answer or answer.text.strip() != name:
        return False
    sitting.emit(e.Decided(step, "acknowledged", name, answer.how))
    return True


def _vouch(sitting: Sitting, step: str, unproven: Unproven) -> bool:
    cluster, endpoint = target_of(unproven.cluster), unproven.reader.endpoint
    shown = map(clean_text, (cluster.name, endpoint.context, endpoint.server))
    answer = ask_or_decline(sitting, Vouch(step, *shown))
    if not answer or answer.text.strip() != cluster.name:
        return False
    sitting.emit(e.Vouched(cluster, endpoint.context, unproven.uid, answer.how))
    return True
