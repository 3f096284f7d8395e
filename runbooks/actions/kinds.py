"""Each kind of fix, as a function from an object to the method and body of a write."""

from collections.abc import Callable
from typing import Any

from kube.access import Method
from kube.objects import Object, is_built_in, ref_of
from kube.patches import clone
from runbooks.actions.limits import Refusal
from runbooks.core.errors import suggest
from runbooks.core.paths import dig, items_of, values_at
from runbooks.fleet.drift import released_entries
from runbooks.format.fixes import Fix
from runbooks.language.conditions import Names, holds
from runbooks.language.expressions import evaluate, fill

Body = tuple[Method, Object]

_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")


def body_for(fix: Fix, obj: Object, scope: Names) -> Body:
    """Templates see the object as `item`."""
    return _KINDS[fix.action](getattr(fix, fix.action), obj, scope.about(obj))


def _patch(patch: Object, obj: Object, scope: Names) -> Body:
    # A merge patch would replace a whole list of containers, sidecars included.
    return "strategic" if is_built_in(ref_of(obj).resource) else "merge", fill(patch, scope)


def _replace_status(edit: Any, obj: Object, scope: Names) -> Body:
    changed = clone(obj)
    for entry in values_at(edit.each)(changed):
        if isinstance(entry, dict) and holds(edit.where, entry, scope.about(entry)):
            entry.update(fill(edit.set, scope.about(entry)))
    return "replace-status", changed


def _set_env(env: Any, obj: Object, scope: Names) -> Body:
    container_name, name = str(fill(env.container, scope)), str(fill(env.name, scope))
    key, container = _container(obj, container_name)
    present = [each for each in items_of(container.get("env")) if dig(each, "name") == name]
    if len(present) > 1:
        raise Refusal(f"{name} is listed twice, and the later one wins. Remove one by hand.")
    if present and present[0].get("valueFrom"):
        raise Refusal(f"{name} comes from a Secret, a ConfigMap or a field. Change it there.")
    variable = {"name": name, "value": str(fill(env.value, scope))}
    return _in_template({"spec": {key: [{"name": container_name, "env": [variable]}]}})


def _set_image(image: Any, obj: Object, scope: Names) -> Body:
    name = str(fill(image.container, scope))
    key, _ = _container(obj, name)
    return _in_template({"spec": {key: [{"name": name, "image": str(fill(image.image, scope))}]}})


def _restart(_: bool, obj: Object, scope: Names) -> Body:
    _require_workload(obj)
    annotations = {"kubectl.kubernetes.io/restartedAt": scope["now"]}
    return _in_template({"metadata": {"annotations": annotations}})


def _release_fields(changes: str, obj: Object, scope: Names) -> Body:
    """`obj` comes with its managedFields. No value changes."""
    entries = obj["metadata"]["managedFields"]
    left = released_entries(obj, entries, items_of(evaluate(changes, scope)))
    # The server takes an empty list to mean "leave them alone".
    return "merge", {"metadata": {"managedFields": left or [{}]}}


def _in_template(patch: Object) -> Body:
    return "strategic", {"spec": {"template": patch}}


def _require_workload(obj: Object) -> None:
    if obj["kind"] not in _WORKLOADS:
        raise Refusal(f"This fix is for a {' or '.join(_WORKLOADS)}, not a {obj['kind']}.")


def _container(obj: Object, name: str) -> tuple[str, Object]:
    """Patching an unknown name would add a container."""
    _require_workload(obj)
    found = {
        str(each.get("name")): (key, each)
        for key in ("initContainers", "containers")
        for each in items_of(dig(obj, "spec", "template", "spec", key))
        if isinstance(each, dict)
    }
    if name not in found:
        owner = f"{obj['kind']} {ref_of(obj).path}"
        raise Refusal(f"{owner} has no container `{name}`. {suggest(name, found)}")
    return found[name]


_KINDS: dict[str, Callable[[Any, Object, Names], Body]] = {
    "patch": _patch,
    "replace_status": _replace_status,
    "set_env": _set_env,
    "set_image": _set_image,
    "restart": _restart,
    "release_fields": _release_fields,
    "delete": lambda *_: ("delete", {}),
}
