"""A runbook's templates as a reader sees them, with no cluster at hand.

A value becomes a word in CAPITALS that says what it is. Parts that depend on the cluster stand
in [square brackets].
"""

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

import yaml
from jinja2 import nodes

from runbooks.core.names import RELATIVES
from runbooks.format.probes import Probe
from runbooks.format.runbook import Runbook
from runbooks.language.jinja import ENVIRONMENT

KUBECTL = "kubectl --context CONTEXT"
AGENT_KUBECTL = "kubectl --context DOWNSTREAM"

_BUILT_IN = {
    "context": "CONTEXT",
    "kubectl": f"{KUBECTL} -n NAMESPACE",
    "agent.context": "DOWNSTREAM",
    "agent.kubectl": f"{AGENT_KUBECTL} -n AGENT_NAMESPACE",
    "agent.namespace": "AGENT_NAMESPACE",
    "fleet.namespace": "FLEET_NAMESPACE",
    "fleet.checkin_seconds": "CHECK_IN_INTERVAL",
    "cause.text": "The table of causes says why.",
    "cause.do": "The table of causes says what to do.",
    "target": "NAMESPACE/NAME",
    "target.metadata.name": "NAME",
    "target.status.namespace": "CLUSTER_NAMESPACE",
    "cluster.status.namespace": "CLUSTER_NAMESPACE",
    "now": "CURRENT_TIME",
    "errors": "MESSAGE",
}
# Fields whose own name would not tell a reader enough.
_FIELDS = {"text": "MESSAGE", "repo": "REPO_URL", "wanted": "DEPENDENCY", "wanted_by": "BUNDLE"}
_FIELDS |= {"nearest": "BUNDLE", "cycle": "BUNDLE"}
_FILTERS = {"age": "TIME", "excerpt": "MESSAGE", "host": "HOST", "length": "NUMBER"}
_FILTERS |= {"capture": "MESSAGE", "pointers": "FIELDS", "max": "NUMBER", "min": "NUMBER"}


class Placeholders:
    """`match` holds the groups of a case's pattern, where a message is at hand."""

    def __init__(
        self,
        runbook: Runbook,
        shared: Mapping[str, Probe],
        match: Mapping[str, str] | None = None,
    ) -> None:
        self.runbook, self._match = runbook, match or {}
        self.probes = {**shared, **{f"shared.{k}": v for k, v in shared.items()}, **runbook.probes}

    def text(self, template: str) -> str:
        return self._joined(ENVIRONMENT.parse(template).body).strip()

    def command(self, template: str) -> str:
        return self._joined(ENVIRONMENT.parse(template).body, quoted=True).strip()

    def snippet(self, template: str) -> str:
        """Brackets would change what YAML means, so each choice shows its first form."""
        tree = ENVIRONMENT.parse(template)
        for choice in tree.find_all(nodes.If):
            choice.test = nodes.Const(True)
        return self._joined(tree.body).strip("\n").rstrip()

    def data(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {self.text(key): self.data(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.data(each) for each in data]
        if not isinstance(data, str):
            return data
        parts = [part for node in ENVIRONMENT.parse(data).body for part in node.iter_child_nodes()]
        return self._value(parts[0]) if len(parts) == 1 else self.text(data)

    def expression(self, source: str) -> Any:
        return self.data(f"{{{{ {source} }}}}")

    def _joined(self, parts: list[Any], *, quoted: bool = False) -> str:
        return "".join(self._part(part, quoted) for part in parts)

    def _part(self, node: nodes.Node, quoted: bool) -> str:
        match node:
            case nodes.TemplateData():
                return node.data
            case nodes.Output():
                return self._joined(node.nodes, quoted=quoted)
            case nodes.If(test=nodes.Const()):
                return self._joined(node.body, quoted=quoted)
            case nodes.For(target=nodes.Name(name=name)):
                # One round stands for all, and the list for its item.
                for use in (x for part in node.body for x in part.find_all(nodes.Name)):
                    use.name = _path(node.iter)[0] if use.name == name else use.name
                return self._joined(node.body, quoted=quoted)
            case nodes.If():
                bodies = [node.body, *(each.body for each in node.elif_), node.else_]
                return _one_of([self._joined(each, quoted=quoted) for each in bodies])
        value = self._value(node)
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        is_word = quoted and not str(value).startswith("kubectl ")
        return shlex.quote(str(value)) if is_word else str(value)

    def _value(self, node: nodes.Node | None) -> Any:
        match node:
            case None:
                return ""
            case nodes.Const() | nodes.TemplateData():
                return node.as_const()
            case nodes.List():
                return [self._value(each) for each in node.items]
            case nodes.Dict():
                return {self._value(each.key): self._value(each.value) for each in node.items}
            case nodes.Concat():
                return self._joined(node.nodes)
            case nodes.CondExpr():
                texts = [self._part(x, False) if x else "" for x in (node.expr1, node.expr2)]
                return _one_of(texts)
            case nodes.Add(right=nodes.List()):
                return ["EXISTING_ITEMS", *self._value(node.right)]
            case nodes.Or() | nodes.Add():
                return self._value(node.left)
            case nodes.And():
                return self._value(node.right)
            case nodes.Filter():
                return self._filtered(node)
            case nodes.Name() | nodes.Getattr() | nodes.Getitem():
                return self._named(*_path(node))
        return "NUMBER" if isinstance(node, nodes.BinExpr) else "VALUE"

    def _filtered(self, node: nodes.Filter) -> Any:
        value, arguments = self._value(node.node), [self._value(each) for each in node.args]
        match node.name:
            case "count":
                return f"NUMBER {arguments[1] if arguments[1:] else f'{arguments[0]}s'}"
            case "namespace":
                return str(value).partition(" -n ")[0] + "".join(f" -n {x}" for x in arguments)
            case "field":
                return _field_word(re.findall(r"\w+", str(arguments[0]))[-1])
            case "listing":
                return f"{value}S" if re.fullmatch("[A-Z]+(?<!S)", str(value)) else value
            case "object":
                return "OBJECT"
            case "duration":
                return "TIME" if value in ("NUMBER", "VALUE") else value
            case "to_json":
                return as_json(value)
            case "to_yaml" if isinstance(value, dict | list):
                return yaml.safe_dump(value, sort_keys=False).rstrip()
        return _FILTERS.get(node.name, value)

    def _named(self, name: str, keys: list[str]) -> Any:
        if name == "shared" and keys:
            name = f"shared.{keys.pop(0)}"
        probe = self.probes.get(name)
        if probe and probe.placeholder:
            return probe.placeholder
        if probe and not keys and probe.kind in ("text", "value", "first"):
            return self._probed(probe)
        if not probe and (known := _BUILT_IN.get(".".join([name, *keys]))):
            return known
        if name == "match" and keys and keys[0] in self._match:
            return self._match[keys[0]]
        if keys in ([], ["name"], ["metadata", "name"]):
            return self.object_word(name)
        if keys[-1] == "namespace":
            return self.namespace_word(name)
        if keys[-1] == "name":
            return f"{_field_word(keys[-2].removesuffix('Ref'))}_NAME"
        if keys == ["kind"] and name != "target":
            return "OBJECT_KIND"
        return _field_word(keys[-1])

    def origin(self, source: str) -> str:
        """The probe or built-in name from which an expression takes its objects."""
        name = next(iter(re.findall(r"(?:shared\.)?\w+", source)), "")
        probe = self.probes.get(name)
        if probe and probe.value and not probe.placeholder:
            return self.origin(probe.value)
        is_target = [RELATIVES.get(name)] == self.runbook.target_resources
        return "target" if is_target and not probe else name

    def object_word(self, name: str) -> str:
        """`POD` for a probe that reads pods. Only the target is a plain `NAME`."""
        probe = self.probes.get(origin := self.origin(name))
        if probe and (resource := probe.resource):
            plural = resource.partition(".")[0]
            return re.sub(r"(?<=ss)es$|s$", "", re.sub("ies$", "y", plural)).upper()
        if origin == name and origin in RELATIVES:
            return origin.upper()
        return "NAME" if origin == "target" and name not in self.probes else "OBJECT"

    def namespace_word(self, name: str) -> str:
        if name in self.probes:
            return "OBJECT_NAMESPACE"
        return "NAMESPACE" if self.origin(name) == "target" else "WORKSPACE"

    def _probed(self, probe: Probe) -> Any:
        if probe.text is not None:
            return self.text(probe.text)
        if probe.value:
            return self.expression(probe.value)
        rows = probe.first or []
        texts = [str(self._probed(row) or "") for row in rows]
        if not any(row.if_ for row in rows):
            return _one_of(texts) if rows else "OBJECT"
        leads = (f"If {row.if_}:" if row.if_ else "Otherwise:" for row in rows)
        return " ".join(f"{lead} {text}" for lead, text in zip(leads, texts, strict=True))


def as_json(value: Any) -> str:
    """A placeholder for a number or a list has no quotes."""
    text = json.dumps(value, separators=(",", ":"))
    return re.sub(r'"(\w*NUMBER|EXISTING_ITEMS|\w*FINALIZERS)"', r"\1", text)


def _one_of(texts: list[str]) -> str:
    choices = list(dict.fromkeys(filter(None, map(str.strip, texts))))
    if len(choices) == 1 and all(map(str.strip, texts)):
        return choices[0]
    before, after = re.findall(r"^\s*", texts[0])[0], texts[0][len(texts[0].rstrip()) :]
    return f"{before}[{' | '.join(choices)}]{after}" if choices else ""


def _path(node: nodes.Node) -> tuple[str, list[str]]:
    """The name that it starts from, and the keys. Positions in a list are left out."""
    if isinstance(node, nodes.Getattr | nodes.Getitem):
        name, keys = _path(node.node)
        key = node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", None)
        return name, [*keys, key] if isinstance(key, str) else keys
    if isinstance(node, nodes.Name):
        return node.name, []
    return _path(inner) if (inner := next(node.iter_child_nodes(), None)) else ("item", [])


def _field_word(key: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", key.rpartition("/")[2])
    return _FIELDS.get(key) or words.upper()
