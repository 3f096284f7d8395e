"""What the names on a wiki page stand for."""

import inspect
import re
from collections.abc import Iterator, Mapping

from runbooks.catalog.written import texts_in
from runbooks.fleet.functions import FUNCTIONS
from runbooks.format.common import listed
from runbooks.format.probes import Probe
from runbooks.report import markdown as md
from runbooks.report.pages.commands import probe_commands
from runbooks.report.pages.words import block, code, in_words, name, prose

_TAGS = re.compile(r"\{[{%].*?[}%]\}", re.DOTALL)
_NAME = re.compile(r"""(?:"[^"]*"|'[^']*')|(?<![\w.])((?:shared\.|fleet\.|agent\.)?[a-z]\w*)""")
_BUILT_IN = {
    "target": "The object that has the incident.",
    "cluster": "The Fleet Cluster that the target is or belongs to.",
    "bundle": "The Bundle that the target is or belongs to.",
    "gitrepo": "The GitRepo that the target is or belongs to.",
    "item": "The entry of a list that is being looked at or changed.",
    "inputs": "Your answers to the questions in the steps.",
    "before": "What you noted before the change.",
    "fixed_at": "The time of the change.",
    "now": "The present time in UTC, written as 2030-01-15T03:00:00Z.",
    "fleet.namespace": "The namespace of fleet-controller, usually cattle-fleet-system.",
    "fleet.version": "The tag of fleet-controller's image.",
    "fleet.config": "The JSON under data.config in the ConfigMap fleet-controller.",
    "fleet.rancher": "Whether Fleet runs under Rancher.",
    "fleet.checkin_seconds": "How often agents check in: every 15 minutes by default.",
    "fleet.silent_after": "Two check-in intervals and five minutes: 35 minutes by default.",
    "agent.namespace": "The Cluster's status.agent.namespace, usually cattle-fleet-system.",
    "agent.direct": "Whether you reach that cluster directly, not through Rancher.",
}


def names_in(part: object, probes: Mapping[str, Probe]) -> list[str]:
    """The names that a part of a runbook reads, directly or through probes, in order of use."""
    found = list(dict.fromkeys(_direct_names(part)))
    for each in found:
        found += dict.fromkeys(x for x in _direct_names(probes.get(each)) if x not in found)
    return found


def commands_for(part: object, probes: Mapping[str, Probe], *first: Probe) -> str:
    used = [*first, *(probes[each] for each in names_in(part, probes) if each in probes)]
    lines = dict.fromkeys(line for probe in used for line in probe_commands(probe))
    return block("\n".join(lines), "sh") if lines else ""


def glossary(part: object, probes: Mapping[str, Probe]) -> str:
    used = names_in(part, probes)
    items = ["`context`: Your kubectl context for the cluster that holds the target."]
    sides = {probes[each].side for each in used if each in probes}
    if "downstream" in sides or "agent.context" in used:
        items.append("`agent.context`: Your context for the cluster on which the agent runs.")
    items += [f"`{each}`: {meaning}" for each, meaning in _BUILT_IN.items() if each in used]
    items += sorted(f"{name(x)}: {_meaning(probes[x])}" for x in used if x in probes)
    return md.bullets(items)


def _direct_names(part: object) -> Iterator[str]:
    for _, language, source in texts_in(part):
        expressions = {"expression": [source], "template": _TAGS.findall(source)}.get(language, [])
        yield from (word for each in expressions for word in _NAME.findall(each) if word)


def _meaning(probe: Probe) -> str:
    if probe.holds:
        return f"True if:\n{in_words(probe.holds)}"
    if probe.call:
        purpose = (inspect.getdoc(FUNCTIONS[probe.call]) or "").partition("\n\n")[0]
        given = ", ".join(map(name, (probe.with_ or {}).values()))
        lead = f"{prose(' '.join(purpose.split()))} Here for {given}."
    elif probe.value:
        lead = f"{name(probe.value)}."
    elif probe.logs:
        lead = "The log lines, oldest first"
        for words, patterns in (("that match", probe.matches), ("without", probe.unless)):
            if patterns:
                lead += f", {words} {' or '.join(map(code, listed(patterns)))}"
        lead += "."
    else:
        lead = "What this shows."
    tests = [f"{code(path)} is {prose(value)}" for path, value in (probe.fields or {}).items()]
    filters = "\n".join(filter(None, [md.bullets(tests), in_words(probe.where)]))
    commands = "\n".join(probe_commands(probe))
    parts = [lead, commands and block(commands, "sh"), filters and f"Only where:\n{filters}"]
    return "\n".join(filter(None, parts))
