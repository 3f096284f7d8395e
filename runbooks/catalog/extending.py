"""Checks an extension, and works it into its runbook.

An extension only adds. Whatever could change how the runbook's own steps decide is refused here,
and `runbooks.engine.run` keeps the rest out of their sight.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from kube.text.documents import Document, DocumentError, read_document
from kube.text.encoding import output_text
from runbooks.catalog.checks import cause_as_probes, check_cases
from runbooks.catalog.references import Mistakes, check_probes, check_texts
from runbooks.catalog.sharing import Shared
from runbooks.core.errors import Problem, suggest
from runbooks.core.model import Contact
from runbooks.core.strict import MAX_MISTAKES, problem_at
from runbooks.format.cases import AddedCase
from runbooks.format.extension import ExtendedRunbook, Extension
from runbooks.format.flow import jumps
from runbooks.format.runbook import Runbook
from runbooks.format.steps import AddedStep, Step
from runbooks.probes.scope import Scope

_OWN_RUNBOOK = "Write a runbook of your own for that."
_REFUSED_KEYS = {
    "fix": f"an added step cannot change a cluster. {_OWN_RUNBOOK}",
    "use": f"an added step cannot change a cluster. {_OWN_RUNBOOK}",
    "choose": "an added step cannot jump. Ask with an input, and give later steps a `when`.",
    "handover": "an added step cannot leave the runbook. Name the other one in `explain`.",
    "remember": "an added step cannot set `before`, which the runbook's own checks read.",
}


class Addition(NamedTuple):
    """`extension` is the part of the file that is in use."""

    path: Path
    document: Document
    extension: Extension

    @property
    def origin(self) -> str:
        """Short, since it stands beside each thing that the file adds."""
        return f"{self.path.parent.name}/{self.path.name}"


def extended_id(path: Path) -> str:
    """The runbook that this file extends, or nothing if it is no extension.

    A broken one counts too, because it must not be taken for a broken replacement.
    """
    try:
        data = read_document(path, aliases=True).data
    except DocumentError:
        named = re.search(r"(?m)^\W*extends\b\W*([a-z0-9-]*)", _start_of(path))
        return named[1] or path.stem if named else ""
    if not isinstance(data, dict) or ("extends" not in data and {"id", "replaces"} & data.keys()):
        return ""
    keys = get_close_matches("extends", list(map(str, data)), n=1)
    if keys and data[keys[0]]:
        return str(data[keys[0]])
    return path.stem if keys or {"owner", "escalation", "links"} & data.keys() else ""


def _start_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return output_text(file.read(1 << 16))
    except OSError:
        return ""


def usable_part(
    document: Document, written: Extension, own: Runbook, so_far: Runbook, shared: Shared
) -> tuple[Extension, list[Problem]]:
    """A step that an upgrade has removed must not cost the team its cases and phone numbers.

    `own` is the runbook by itself, and `so_far` has the earlier extensions too.
    """
    mistakes = islice(_mistakes(written, own, so_far, shared), MAX_MISTAKES)
    if not (problems := [problem_at(document, *each) for each in mistakes]):
        return written, []
    rest = structs.replace(written, steps=[], inputs={})
    if any(_mistakes(rest, own, so_far, shared)):
        rest = structs.replace(rest, cases=[], probes={})
    return rest, problems


def extended(runbook: Runbook, addition: Addition) -> ExtendedRunbook:
    file, origin = addition.extension, addition.origin
    added = [_marked(step, origin) for step in file.steps]
    contact = Contact(origin, file.owner, file.escalation, file.links)
    earlier = runbook.added_contacts if isinstance(runbook, ExtendedRunbook) else []
    cases = [*runbook.cases, *(AddedCase(**structs.asdict(x), origin=origin) for x in file.cases)]
    changes: dict[str, Any] = {
        "added_contacts": [*earlier, contact] if contact.lines else earlier,
        "tags": list(dict.fromkeys([*runbook.tags, *file.tags])),
        "inputs": runbook.inputs | file.inputs,
        "probes": runbook.probes | file.probes,
        "cases": sorted(cases, key=lambda case: not case.is_added),
        "steps": list(_placed([*runbook.steps, *added])),
    }
    return ExtendedRunbook(**structs.asdict(runbook) | changes)


def _marked(step: AddedStep, origin: str) -> AddedStep:
    # Only the runbook's own checks can tell that its incident is over.
    verify = step.verify and structs.replace(step.verify, resolves=False, target_goes=False)
    return structs.replace(step, title=f"{step.heading} (added by {origin})", verify=verify)


def _placed(steps: list[Step]) -> Iterator[Step]:
    added = [step for step in steps if isinstance(step, AddedStep)]
    for own in (step for step in steps if not isinstance(step, AddedStep)):
        yield from (step for step in added if step.before == own.id)
        yield own
        yield from (step for step in added if step.after == own.id)


def _mistakes(file: Extension, own: Runbook, so_far: Runbook, shared: Shared) -> Mistakes:
    members = {
        "shared": set(shared.probes),
        "inputs": {*own.inputs, *file.inputs},
        "before": {name for step in own.steps for name in step.remember},
    }
    together = structs.replace(so_far, cases=[*so_far.cases, *file.cases])
    return chain(
        check_texts(file, {*own.probes, *file.probes}, members),
        check_probes(file.probes, shared=False, beside=own.probes | cause_as_probes(together)),
        check_cases(file.cases, has_match="match" not in own.probes),
        _check_names(file, so_far),
        *(_check_step(index, file, own) for index in range(len(file.steps))),
    )


def _check_names(file: Extension, runbook: Runbook) -> Mistakes:
    taken = f"is taken in {runbook.id}. Choose another name."
    for name in file.probes.keys() & {*runbook.probes, *Scope.NAMES - Scope.RESERVED}:
        yield ("probes", name), f"`{name}` {taken}"
    for name in file.inputs.keys() & runbook.inputs.keys():
        yield ("inputs", name), f"`{name}` {taken}"
    for name in file.inputs.keys() - {step.ask for step in file.steps}:
        yield ("inputs", name), f"no step asks for it. Add one with `ask: {name}`."
    ids = [step.id for step in (*runbook.steps, *file.steps)]
    for index, step in enumerate(file.steps):
        if step.id in ids[: len(runbook.steps) + index]:
            yield ("steps", index, "id"), f"`{step.id}` {taken}"
    # The id of one of the runbook's own cases is free, since an upgrade may bring any.
    for index, case in enumerate(file.cases):
        if any(each.is_added and each.id == case.id for each in runbook.cases):
            yield ("cases", index, "id"), f"`{case.id}` {taken}"
    if file.cases and runbook.is_procedure:
        yield ("cases",), f"{runbook.id} is a procedure, which has no causes. Remove them."


def _check_step(index: int, file: Extension, own: Runbook) -> Mistakes:
    step, at = file.steps[index], ("steps", index)
    key, anchor = ("before", step.before) if step.before else ("after", step.after)
    kinds = {each.id: each.kind for each in own.steps}
    if anchor not in kinds:
        yield (*at, key), f"{own.id} has no step `{anchor}`. {suggest(anchor, kinds)}"
    elif step.after and kinds[anchor] == "handover":
        yield (*at, key), f"`{anchor}` ends the run, so nothing comes after it. Use `before`."
    if step.ask and step.ask not in file.inputs:
        advice = suggest(step.ask, file.inputs)
        yield (*at, "ask"), f"this file has no input `{step.ask}`. {advice}"
    if refused := [name for name in _REFUSED_KEYS if getattr(step, name)]:
        yield (*at, refused[0]), _REFUSED_KEYS[refused[0]]
        return
    for path, _ in jumps(step):
        yield (*at, *path), "an added step cannot jump. Remove this."
    for name, branch in step.branches.items():
        place = (*at, "probe", name)
        if branch.handover:
            yield (*place, "handover"), _REFUSED_KEYS["handover"]
        elif branch.end == "not-present":
            yield (*place, "end"), "an added step cannot rule the incident out. Use `unresolved`."
        elif branch.end and step.after:
            yield (*place, "end"), "only a step with `before` can end the run. Use `verify` here."
