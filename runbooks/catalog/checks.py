"""The mistakes that a file's shape does not show. A file with any of them is not loaded."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain, islice

from kube.text.documents import Document
from runbooks.catalog.references import Mistakes, check_probes, check_texts, names_read
from runbooks.catalog.sharing import Shared
from runbooks.catalog.written import texts_in
from runbooks.core.errors import FormatError, Unknown, suggest
from runbooks.core.strict import MAX_MISTAKES, KeyPath, problem_at
from runbooks.format.cases import Case
from runbooks.format.conditions import Condition
from runbooks.format.flow import jumps, reachable
from runbooks.format.probes import Probe
from runbooks.format.risks import RiskFile
from runbooks.format.runbook import Runbook, SharedFile
from runbooks.format.steps import END
from runbooks.language.cases import groups

_NEED_DETECT = ("cases", "causes", "after", "notices", "only_notices")
_OF_PROCEDURES = {"other_targets": "Give a rule its own `target`.", "situation": "Use `evidence`."}


def check_runbook(document: Document, runbook: Runbook, shared: Shared) -> None:
    used = [shared.fixes[step.use] for step in runbook.steps if step.use in shared.fixes]
    remembered = {name for step in (*runbook.steps, *used) for name in step.remember}
    members = {"shared": set(shared.probes), "inputs": set(runbook.inputs), "before": remembered}
    _report(
        document,
        check_texts(runbook, runbook.probes, members),
        check_probes(runbook.probes, shared=False, beside=cause_as_probes(runbook)),
        _check_detection(runbook),
        check_cases(runbook.cases, has_match="match" not in runbook.probes),
        _check_names(runbook, shared),
        _check_flow(runbook),
    )


def check_shared(
    document: Document, file: SharedFile, shared: Shared, beside: Mapping[str, Probe]
) -> None:
    probes = {*shared.probes, *beside, *file.probes}
    remembered = {name for step in file.fixes for name in step.remember}
    members = {"shared": probes, "inputs": set[str](), "before": remembered}
    _report(
        document,
        check_texts(SharedFile(1, probes=file.probes), probes, members),
        check_texts(SharedFile(1, fixes=file.fixes), (), members),
        check_probes(file.probes, shared=True, beside=beside),
        _check_shared_names(file, shared),
    )


def check_risks(
    document: Document,
    file: RiskFile,
    shared: Shared,
    runbooks: Collection[str],
    taken: Collection[str],
) -> None:
    members = {"shared": set(shared.probes), "inputs": set[str](), "before": set[str]()}
    _report(
        document,
        check_texts(file, file.probes, members),
        check_probes(file.probes, shared=False),
        _check_risk_names(file, runbooks, taken),
    )


def _report(document: Document, *checks: Mistakes) -> None:
    mistakes = islice(chain(*checks), MAX_MISTAKES)
    if problems := [problem_at(document, *mistake) for mistake in mistakes]:
        raise FormatError(problems)


def cause_as_probes(runbook: Runbook) -> dict[str, Probe]:
    """What finding the cause reads, so that a circle through `cause` or `match` is found too."""
    conditions = [Condition(expr=each) for each in runbook.messages]
    conditions += [each for case in runbook.cases for each in case.when or ()]
    return dict.fromkeys(("cause", "match"), Probe(holds=conditions))


def _check_detection(runbook: Runbook) -> Mistakes:
    if runbook.is_procedure:
        for key in (each for each in _NEED_DETECT if getattr(runbook, each)):
            yield (key,), "needs `detect`. Add that, or remove this to make a procedure."
        return
    for key, advice in _OF_PROCEDURES.items():
        if getattr(runbook, key):
            yield (key,), f"is for a procedure, which has no `detect`. {advice}"


def check_cases(cases: list[Case], *, has_match: bool) -> Mistakes:
    ids = [case.id for case in cases]
    for index, case in enumerate(cases):
        at = ("cases", index)
        if case.id in ids[:index]:
            yield (*at, "id"), f"`{case.id}` is used twice. Rename one."
        # A pattern or template that does not compile has its own report.
        with suppress(Unknown, ValueError):
            yield from _check_case(case, at, has_match=has_match)


def _check_case(case: Case, at: KeyPath, *, has_match: bool) -> Mistakes:
    captured = groups(case)
    for text in texts_in(case, at):
        for name, *key in names_read(text) if has_match else ():
            if name == "match" and key and key[0] not in captured:
                advice = f"Add (?P<{key[0]}>...) to `matches`."
                yield text.path, f"`match.{key[0]}` is not captured. {advice}"


def _check_names(runbook: Runbook, shared: Shared) -> Mistakes:
    for index, step in enumerate(runbook.steps):
        if step.use and step.use not in shared.fixes:
            advice = suggest(step.use, shared.fixes)
            yield ("steps", index, "use"), f"there is no shared fix `{step.use}`. {advice}"
        elif step.use and shared.fixes[step.use].manual and (step.guards or step.warnings):
            yield ("steps", index, "use"), "a manual step takes no `guards` or `warnings`."
        if step.ask and step.ask not in runbook.inputs:
            advice = suggest(step.ask, runbook.inputs)
            yield ("steps", index, "ask"), f"there is no input `{step.ask}`. {advice}"
    for name in runbook.inputs.keys() - {step.ask for step in runbook.steps}:
        yield ("inputs", name), f"no step asks for it. Add one with `ask: {name}`."


def _check_flow(runbook: Runbook) -> Mistakes:
    ids = [step.id for step in runbook.steps]
    for index, step in enumerate(runbook.steps):
        if step.id in ids[:index]:
            yield ("steps", index, "id"), f"`{step.id}` is used twice. Rename one."
        for path, goto in jumps(step):
            if goto in ids[: index + 1]:
                problem = f"`{goto}` is not later than this step, which could loop. Move it down."
            elif goto not in (*ids, END):
                problem = f"there is no step `{goto}`. {suggest(goto, [*ids, END])}"
            else:
                continue
            yield ("steps", index, *path), problem
    reached = reachable(runbook, ids[0])
    for index, step_id in enumerate(ids):
        if step_id not in reached:
            yield ("steps", index), f"`{step_id}` is unreachable. Lead a step to it, or remove it."


def _check_risk_names(
    file: RiskFile, runbooks: Collection[str], taken: Collection[str]
) -> Mistakes:
    ids = [risk.id for risk in file.risks]
    for index, risk in enumerate(file.risks):
        if risk.id in (*taken, *ids[:index]):
            yield ("risks", index, "id"), f"`{risk.id}` is used twice. Rename one."
        if risk.runbook and risk.runbook not in runbooks:
            advice = suggest(risk.runbook, runbooks)
            yield ("risks", index, "runbook"), f"there is no runbook `{risk.runbook}`. {advice}"


def _check_shared_names(file: SharedFile, shared: Shared) -> Mistakes:
    for name in file.probes.keys() & shared.probes:
        yield ("probes", name), f"`{name}` is already shared. Choose another name."
    for index, step in enumerate(file.fixes):
        if step.id in shared.fixes:
            yield ("fixes", index, "id"), f"`{step.id}` is already shared. Choose another id."
        if not (step.fix or step.manual):
            yield ("fixes", index), "only a step with `fix` or `manual` can be shared."
        if step.when or any(jumps(step)):
            yield ("fixes", index), "`when`, `then` and `goto` belong to the step that uses this."
