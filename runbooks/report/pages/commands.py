"""The kubectl commands that stand for a runbook's checks and fixes."""

import shlex
from collections.abc import Iterator

from kube.objects import is_built_in
from runbooks.catalog.references import names_read
from runbooks.catalog.written import texts_in
from runbooks.core.names import RELATIVES
from runbooks.format.common import listed
from runbooks.format.fixes import Fix
from runbooks.format.probes import Probe
from runbooks.report.pages.placeholders import AGENT_KUBECTL, KUBECTL, Placeholders, as_json

MAX_COMMANDS = 3
_VERBS = {"delete": "delete", "restart": "rollout restart"}
_REMOVE_MANAGER = [
    {"op": "test", "path": "/metadata/managedFields/INDEX/manager", "value": "MANAGER"},
    {"op": "remove", "path": "/metadata/managedFields/INDEX"},
]


def check_commands(conditions: object, names: Placeholders) -> list[str]:
    """What shows the objects that the conditions are about, the nearest first."""
    commands = [each for probe in _probes_read(conditions, names) for each in _reads(probe, names)]
    own = f"{KUBECTL} -n NAMESPACE get {_target_resource(names)} NAME"
    return list(dict.fromkeys(commands))[:MAX_COMMANDS] or [own + _as_yaml(names.runbook.target)]


def fix_command(fix: Fix, names: Placeholders) -> str:
    resource, start, name = _object_of(fix.object, names)
    named = f"{resource} {name}"
    if env := fix.set_env:
        setting = f"{names.command(env.name)}={names.command(env.value)}"
        return f"{start} set env {named} -c {names.command(env.container)} {setting}"
    if image := fix.set_image:
        setting = f"{names.command(image.container)}={names.command(image.image)}"
        return f"{start} set image {named} {setting}"
    if fix.patch is not None:
        resources = names.runbook.target_resources if "KIND" in resource else [resource]
        kind = "strategic" if all(map(is_built_in, resources)) else "merge"
        return (
            f"{start} patch {named} --type={kind} -p {shlex.quote(as_json(names.data(fix.patch)))}"
        )
    if fix.release_fields:
        return f"{start} patch {named} --type=json -p {shlex.quote(as_json(_REMOVE_MANAGER))}"
    if fix.replace_status:
        return f"{start} edit {named} --subresource=status"
    if verb := _VERBS.get(fix.action):
        return f"{start} {verb} {named}"
    return f"# No kubectl command is known for {fix.action}. A run shows one in its review."


def _probes_read(part: object, names: Placeholders) -> list[Probe]:
    """Those that it names, then those that they name."""
    parts, seen = [part], set[str]()
    for each in parts:
        for name, *key in sorted(used for text in texts_in(each) for used in names_read(text)):
            name = ".".join([name, *key]) if name == "shared" else name
            if name in names.probes and name not in seen:
                seen.add(name)
                parts.append(names.probes[name])
    return [each for each in parts if isinstance(each, Probe)]


def _reads(probe: Probe, names: Placeholders) -> Iterator[str]:
    start = _kubectl(probe, names)
    if probe.get:
        yield f"{start} get {probe.get} {names.command(probe.name or '')}{_as_yaml(probe.get)}"
    elif probe.list_:
        labels = f" -l {shlex.quote(names.text(probe.labels))}" if probe.labels else ""
        everywhere = "" if probe.namespace else " -A"
        yield f"{start} get {probe.list_}{everywhere}{labels}{_as_yaml(probe.list_)}"
    elif probe.events:
        yield f"{start} -n NAMESPACE get events --field-selector involvedObject.name=NAME"
    elif probe.logs:
        for container in [f"-c {each}" for each in listed(probe.container)] or ["--all-containers"]:
            yield f"{start} logs -l {shlex.quote(names.text(probe.logs))} {container} --tail=500"


def _object_of(source: str, names: Placeholders) -> tuple[str, str, str]:
    """The resource, the start of the command and the name of what an expression leads to."""
    origin = names.origin(source)
    probe = names.probes.get(origin)
    if not probe:
        start = f"{KUBECTL} -n {names.namespace_word(origin)}"
        return RELATIVES.get(origin) or _target_resource(names), start, names.object_word(origin)
    if probe.get:
        return probe.get, _kubectl(probe, names), names.command(probe.name or "")
    start = _kubectl(probe, names) + ("" if probe.namespace else " -n OBJECT_NAMESPACE")
    resource, _, name = probe.placeholder.rpartition("/")
    return resource or probe.list_ or "OBJECT_KIND", start, name or names.object_word(origin)


def _target_resource(names: Placeholders) -> str:
    first, *others = names.runbook.target_resources
    return "KIND" if others else first


def _kubectl(probe: Probe, names: Placeholders) -> str:
    start = KUBECTL if probe.side == "management" else AGENT_KUBECTL
    return f"{start} -n {names.command(probe.namespace)}" if probe.namespace else start


def _as_yaml(resource: str) -> str:
    """YAML would show a Secret's values."""
    return "" if resource == "secrets" else " -o yaml"
