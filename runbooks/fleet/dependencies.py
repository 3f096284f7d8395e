"""What a BundleDeployment waits for through `dependsOn`, down to the first cause.

As for the agent, only the BundleDeployments of the same cluster count.
"""

import re
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, TypedDict

import msgspec

from kube.access import PartialList
from kube.objects import Object, Ref, ref_of
from kube.selectors import Selector, from_label_selector
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, values_at
from runbooks.fleet.lineage import workspace_of

_PENDING = re.compile(r"dependent bundle\(s\) are not ready: \[([^\]]*)")
_deployed = values_at("status.conditions[type=Deployed].status")
_ready = values_at("status.conditions[type=Ready].status")
_messages = values_at("status.conditions[].message")
_failures = values_at("status.conditions[status=False].message")


class Root(TypedDict):
    namespace: str
    name: str
    state: str
    message: str


class Missing(TypedDict):
    wanted_by: str
    wanted: str
    reason: str
    nearest: list[str]


class Blockage(TypedDict):
    blocked: bool
    waits_for: list[str]
    chain: list[str]
    roots: list[Root]
    missing: list[Missing]
    cycle: list[str]


class _Reference(msgspec.Struct, rename="camel"):
    name: str | None = None
    selector: dict[str, Any] | None = None
    accepted_states: list[str] | None = None


class _Unmet(NamedTuple):
    pending: list[Object]
    missing: list[Missing]


def deployment_state(reader: CachedReader, *, deployment: Object) -> str:
    """`ErrApplied`, `WaitApplied`, `NotReady`, `OutOfSync`, `Modified` or `Ready`."""
    return _state(deployment)


def _state(deployment: Object) -> str:
    wanted = dig(deployment, "spec", "deploymentID")
    if not _is_applied(deployment):
        return "ErrApplied" if "False" in _deployed(deployment) else "WaitApplied"
    if dig(deployment, "status", "ready") is not True:
        return "NotReady"
    if wanted != dig(deployment, "spec", "stagedDeploymentID"):
        return "OutOfSync"
    return "Ready" if dig(deployment, "status", "nonModified") is True else "Modified"


def blocked_by(reader: CachedReader, *, deployment: Object) -> Blockage:
    """Follows a BundleDeployment's `dependsOn` on its cluster.

    `blocked` is true or false. `waits_for` names its own unready dependencies, and `chain` the way
    from it to the first cause. The causes are of three kinds:

    - `roots`, unready by their own fault: `namespace`, `name`, `state` and `message`.
    - `missing`: what is `wanted`, `wanted_by` whom, the `nearest` Bundles, and a `reason`:
      `no-such-bundle`, `not-targeted`, `labels-differ`, `invalid-selector`, or `not-on-cluster`
      if Bundles cannot be read.
    - `cycle`: names that wait for each other, with the first repeated at the end.
    """
    start = _name(deployment)
    paths, queue = {start: [start]}, [deployment]
    graph: dict[str, list[str]] = {}
    roots: list[Root] = []
    missing: list[Missing] = []
    for current in queue:
        name = _name(current)
        unmet = _Unmet([], [])
        # One that has been applied is past its own dependencies, so its trouble is its own.
        if name == start or not _is_applied(current):
            unmet = reader.once(("unmet", ref_of(current)), partial(_unmet, current, reader))
        graph[name] = [_name(each) for each in unmet.pending]
        missing += unmet.missing
        if name != start and not any(unmet):
            roots.append(_root(current))
        for each in unmet.pending:
            if _name(each) not in paths:
                paths[_name(each)] = [*paths[name], _name(each)]
                queue.append(each)
    cycle = _cycle(graph)
    ends = [root["name"] for root in roots] + [each["wanted_by"] for each in missing] + cycle
    return Blockage(
        blocked=bool(ends),
        waits_for=graph[start],
        chain=paths[ends[0]] if ends else [],
        roots=roots,
        missing=missing,
        cycle=cycle,
    )


def blockers_of(reader: CachedReader, *, deployment: Object) -> list[Object]:
    """The objects to fix before a BundleDeployment can go on: the causes of `blocked_by`.

    A dependency that does not target the cluster is given as its Bundle. For any other missing
    one, it is the BundleDeployment that asks for it.
    """
    found, own = blocked_by(reader, deployment=deployment), ref_of(deployment)
    refs = [own._replace(name=root["name"]) for root in found["roots"]]
    refs += [own._replace(name=name) for name in found["cycle"]]
    for each in found["missing"]:
        if each["reason"] == "not-targeted":
            refs += [Ref(names.BUNDLES, workspace_of(deployment), name) for name in each["nearest"]]
        else:
            refs.append(own._replace(name=each["wanted_by"]))
    return list(filter(None, map(reader.get, dict.fromkeys(refs))))


def _unmet(deployment: Object, reader: CachedReader) -> _Unmet:
    ref = ref_of(deployment)
    try:
        references = msgspec.convert(dig(deployment, "spec", "dependsOn") or [], list[_Reference])
    except msgspec.ValidationError as error:
        raise Unknown(f"the dependsOn of {ref.path} cannot be read: {error}") from None
    pending: dict[str, Object] = {}
    missing = []
    for reference in references:
        if not reference.name and reference.selector is None:
            continue
        try:
            selector = _selector(reference, workspace_of(deployment))
        except ValueError as error:
            reason = "invalid-selector"
            missing.append(
                Missing(wanted_by=ref.name, wanted=str(error), reason=reason, nearest=[])
            )
            continue
        neighbours = reader.find(names.BUNDLE_DEPLOYMENTS, ref.namespace)
        found = [each for each in neighbours if selector.matches(labels_of(each))]
        if isinstance(neighbours, PartialList) and not (found and reference.name):
            raise Unknown(f"not in the dump: all BundleDeployments in {ref.namespace}")
        if not found:
            missing.append(_missing(deployment, reference, selector, neighbours, reader))
        pending |= {_name(each): each for each in found if _holds_up(each, reference, deployment)}
    return _Unmet(list(pending.values()), missing)


def _selector(reference: _Reference, workspace: str) -> Selector:
    written = reference.selector or {}
    selector = from_label_selector(written)
    if not reference.name:
        return selector
    named = {names.BUNDLE_LABEL: reference.name, names.BUNDLE_NAMESPACE_LABEL: workspace}
    return from_label_selector(
        written | {"matchLabels": (written.get("matchLabels") or {}) | named}
    )


def _holds_up(dependency: Object, reference: _Reference, waiting: Object) -> bool:
    state = _state(dependency)
    if reference.accepted_states:
        return state not in reference.accepted_states
    # Agents go by the Ready condition up to 0.14, and by the state from 0.15. The agent's
    # version cannot be seen from here, so where the two differ, its own message decides.
    if (state == "Ready") == ("True" in _ready(dependency)):
        return state != "Ready"
    complaints = (_PENDING.search(str(message)) for message in _messages(waiting))
    return any(found and _name(dependency) in found[1].split() for found in complaints)


def _missing(
    waiting: Object,
    reference: _Reference,
    selector: Selector,
    neighbours: list[Object],
    reader: CachedReader,
) -> Missing:
    name, reason, nearest = reference.name, "not-on-cluster", list[str]()
    with suppress(Unknown):
        bundles = reader.find_all(names.BUNDLES, workspace_of(waiting))
        key = ("would match", workspace_of(waiting), selector)
        reason, nearest = reader.once(key, lambda: _among_bundles(name, selector, bundles))
    if reason == "not-targeted" and not set(nearest).isdisjoint(map(_name, neighbours)):
        reason = "labels-differ"
    wanted = name or str(selector)
    return Missing(wanted_by=_name(waiting), wanted=wanted, reason=reason, nearest=nearest)


def _among_bundles(
    name: str | None, selector: Selector, bundles: list[Object]
) -> tuple[str, list[str]]:
    def fits(bundle: Object) -> bool:
        own = {
            names.BUNDLE_LABEL: _name(bundle),
            names.BUNDLE_NAMESPACE_LABEL: workspace_of(bundle),
        }
        return _name(bundle) == name or selector.matches(labels_of(bundle) | own)

    if fitting := [_name(bundle) for bundle in bundles if fits(bundle)]:
        return "not-targeted", fitting
    known = [_name(bundle) for bundle in bundles]
    # A Bundle is named after its GitRepo and its path, and people often give only the path.
    longer = [each for each in known if each.endswith(f"-{name}")]
    return "no-such-bundle", (longer or get_close_matches(name, known)) if name else []


def _cycle(graph: dict[str, list[str]]) -> list[str]:
    """From the first name in the alphabet back to it, so that all its members tell it alike."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        members: list[str] = error.args[1][:0:-1]
        first = members.index(min(members))
        return members[first:] + members[: first + 1]
    return []


def _root(deployment: Object) -> Root:
    ref, message = ref_of(deployment), next(filter(None, _failures(deployment)), "")
    state = _state(deployment)
    return Root(namespace=ref.namespace, name=ref.name, state=state, message=str(message))


def _is_applied(deployment: Object) -> bool:
    applied = dig(deployment, "status", "appliedDeploymentID")
    return bool(applied == dig(deployment, "spec", "deploymentID"))


def _name(obj: Object) -> str:
    return str(obj["metadata"]["name"])
