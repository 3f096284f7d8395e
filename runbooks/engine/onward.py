"""Follows the deliveries of recovered targets, since a cured stage may uncover the next fault."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple, get_args

from runbooks.core.clock import parse_time
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.model import Stage
from runbooks.core.wording import count, sentence
from runbooks.engine.doorbell import Doorbell
from runbooks.engine.frontend import Progress
from runbooks.engine.run import Run
from runbooks.fleet.deliveries import routes_of
from runbooks.fleet.route import Route, Stop
from runbooks.fleet.stages import locate
from runbooks.format.common import listed
from runbooks.journal import events as e
from runbooks.language.filters import excerpt
from runbooks.probes.view import View
from runbooks.triage.advice import Advisor
from runbooks.triage.deliveries import Delivery, delivery_of

# Fleet targets and applies a Bundle in seconds. A workload can take many minutes.
PATIENCE, PAUSE = 30.0, 3.0
_QUICK: tuple[Stage, ...] = ("built", "targeted", "applied")


class _Standing(NamedTuple):
    key: str
    route: Route
    stop: Stop


def follow_deliveries(run: Run) -> None:
    """Only for a runbook that names its `stage`."""
    keys = [key for key, each in run.state.targets.items() if each.resolved]
    own: list[Stage] = listed(run.runbook.stage)
    if not (keys and own):
        return
    stages = get_args(Stage)
    later = stages[min(map(stages.index, own)) + 1 :]
    if not later:
        return
    began, step = run.clock.now(), run.state.targets[keys[0]].verified_by
    limit = PATIENCE if run.options.wait is None else min(PATIENCE, run.options.wait)
    with Doorbell(run.clock) as doorbell:
        while True:
            view = run.view(len(keys))
            with doorbell.check(view):
                standing = [each for key in keys for each in _standing(run, view, key, later)]
            stops = (each.stop for each in standing)
            moving = [x.stage for x in stops if x.state == "progressing" and x.stage in _QUICK]
            waited = (run.clock.now() - began).total_seconds()
            if not moving or waited >= limit or run.frontend.interrupted():
                break
            awaited = [e.StageState(f'The delivery passes the stage "{moving[0]}"', "absent")]
            progress = Progress(step, awaited, waited, limit, len(keys), len(keys))
            if not run.frontend.keep_waiting(progress):
                break
            doorbell.wait(min(PAUSE, limit - waited))
    _record(run, view, step, standing)


def _standing(run: Run, view: View, key: str, stages: tuple[Stage, ...]) -> list[_Standing]:
    with suppress(Unknown), odd_fields_as_unknown():
        if obj := run.scope(key, view).obj:
            routes = routes_of(view.management, view.present, obj)
            stops = ((each, locate(each, stages).stop) for each in routes)
            return [_Standing(key, route, x) for route, x in stops if x]
    return []


def _record(run: Run, view: View, step: str, standing: list[_Standing]) -> None:
    """One record for each stage and runbook. What has failed during this run comes first."""
    advisor = Advisor(view, run.session.catalog, len(standing))
    groups = defaultdict[tuple[bool, Stage, str, str], list[tuple[str, Delivery]]](list)
    for key, route, stop in standing:
        delivery, is_new = delivery_of(route, stop), _is_new(run, stop)
        if is_new:
            delivery = advisor.advised(delivery, route, stop)
        groups[is_new, stop.stage, stop.state, delivery.runbook or ""].append((key, delivery))
    for (is_new, stage, _, runbook), group in sorted(groups.items(), key=lambda x: not x[0][0]):
        keys, deliveries = list(dict.fromkeys(key for key, _ in group)), [x for _, x in group]
        to = list(dict.fromkeys(each.target for each in deliveries if each.target))
        run.emit(
            e.NotDelivered(step, keys, stage, _reason(deliveries, is_new), is_new, runbook, to)
        )


def _is_new(run: Run, stop: Stop) -> bool:
    """An old fault elsewhere, such as a cluster that has been off for weeks, is not this run's."""
    with suppress(ValueError):
        began = min(each.time for each in run.state.records).replace(microsecond=0)
        return stop.is_error and parse_time(stop.since) >= began
    return False


def _reason(deliveries: list[Delivery], is_new: bool) -> str:
    first = deliveries[0]
    what = first.bundle or first.source.name
    where = f" on {first.cluster}" if first.cluster else ""
    more = f", like {count(deliveries[1:], 'other')}" if deliveries[1:] else ""
    states = {"failed": "still fails", "held": "is held", "progressing": "is still in progress"}
    state = "now fails" if is_new else states.get(first.state, "may stand")
    message = sentence(excerpt(first.message))
    return f'{what}{where} {state} at the stage "{first.stage}"{more}: {message}'
