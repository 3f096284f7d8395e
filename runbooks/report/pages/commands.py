"""The kubectl commands that stand for a runbook's probes and fixes, with placeholders."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping

from kube.objects import is_built_in
from runbooks.core.names import BUNDLE_DEPLOYMENTS, CLUSTERS, RELATIVES
from runbooks.format.common import listed
from runbooks.format.fixes import Fix
from runbooks.format.probes import Probe
from runbooks.report.pages.placeholders import (
    data_with_placeholders,
    expression_text,
    with_placeholders,
)

# YAML would show a Secret's values, and so may `describe`.
_KEYS_ONLY = " -o go-template='{{range $name, $_ := .data}}{{println $name}}{{end}}'"
# What a function works from, for someone who has to do its work by eye.
_CALL_READS = {"deployment": BUNDLE_DEPLOYMENTS, "cluster": CLUSTERS}


def probe_commands(probe: Probe) -> Iterator[str]:
    """There are none for a probe that only works on other probes."""
    start = _kubectl(probe.side, probe.namespace)
    if probe.get:
        form = " -o yaml"
        if probe.get == "secrets":
            form = _KEYS_ONLY if probe.keys else ""
        yield f"{start} get {probe.get} {_word(probe.name)}{form}"
    elif probe.list_:
        everywhere = "" if probe.namespace else " -A"
        labels = f" -l {_word(probe.labels)}" if probe.labels else ""
        form = "" if probe.list_ == "secrets" else " -o yaml"
        yield f"{start} get {probe.list_}{everywhere}{labels}{form}"
    elif probe.events:
        about = expression_text(probe.events)
        selector = f"--field-selector involvedObject.name=<{about}.name>"
        yield f"{start} -n <{about}.namespace> get events {selector}"
    elif probe.logs:
        options = f"-l {_word(probe.logs)} --tail=500 --since={probe.since or '20m'} --prefix"
        for container in [f"-c {each}" for each in listed(probe.container)] or ["--all-containers"]:
            yield f"{start} logs {options} {container}"
        yield "# After a crash, add --previous."
    elif probe.call:
        for word, resource in _CALL_READS.items():
            if word in f"{probe.call} {' '.join(probe.with_ or ())}":
                yield f"{start} get {resource} -A -o yaml"


def fix_command(fix: Fix, targets: list[str], probes: Mapping[str, Probe]) -> str:
    """`probes` is by the name that expressions use, so with `shared.` where it belongs."""
    about = expression_text(fix.object)
    about = about if re.fullmatch(r"[\w.\[\]-]+", about) else "object"
    resource, side = _whereabouts(fix.object, targets[0] if len(targets) == 1 else "", probes)
    start = f"{_kubectl(side, None)} -n <{about}.namespace>"
    named = f"{resource or f'<{about}.kind>'} <{about}.name>"
    if env := fix.set_env:
        setting = f"{_word(env.name)}={_word(env.value)}"
        return f"{start} set env {named} -c {_word(env.container)} {setting}"
    if image := fix.set_image:
        return f"{start} set image {named} {_word(image.container)}={_word(image.image)}"
    if fix.patch is not None:
        body = json.dumps(data_with_placeholders(fix.patch), separators=(",", ":"))
        # In doubt, a refused strategic patch is better than a list that was replaced whole.
        has_list = re.search(r'":\[', body)
        kind = "strategic" if (is_built_in(resource) if resource else has_list) else "merge"
        return f"{start} patch {named} --type={kind} -p {shlex.quote(body)}"
    if fix.replace_status:
        return f"{start} edit {named} --subresource=status"
    return f"{start} {'delete' if fix.delete else 'rollout restart'} {named}"


def _whereabouts(source: str, target: str, probes: Mapping[str, Probe]) -> tuple[str, str]:
    """The resource and side of the objects that an expression starts from. Empty if unknown."""
    head = next(iter(re.findall(r"(?:shared\.)?\w+", source)), "")
    if probe := probes.get(head):
        if probe.value:
            return _whereabouts(probe.value, target, probes)
        resource = (
            probe.get or probe.list_ or (probe.call == "deployments_of" and BUNDLE_DEPLOYMENTS)
        )
        return resource or "", probe.side
    return (RELATIVES | {"target": target}).get(head, ""), "management"


def _kubectl(side: str, namespace: str | None) -> str:
    context = "<context>" if side == "management" else "<agent.context>"
    place = f" -n {_word(namespace)}" if namespace else ""
    return f"kubectl --context {context}{place}"


def _word(template: str | None) -> str:
    text = with_placeholders(template or "")
    bare = re.sub(r"<[^<>]+>", "x", text)
    return text if shlex.quote(bare) == bare else shlex.quote(text)
