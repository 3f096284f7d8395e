"""Where Fleet and Rancher keep secrets outside Secrets.

These fields are free-form, so they are masked for where they are, whatever they look like.
"""

import hashlib
import json
import re
from collections.abc import Callable
from typing import Any

from kube.objects import Object, resource_for
from kube.patches import clone
from kube.stripping import strip_secrets
from kube.text.redaction import MARK, is_secret_name, mask, redact
from runbooks.core.paths import dig

_HARMLESS_ENV = re.compile(
    r"""CATTLE_(?:SERVER(?:_URL)?|ELECTION_\w+|CA_CHECKSUM|FEATURES|CLUSTER|K8S_MANAGED|DEV_MODE
                 |AGENT_TLS_MODE|PEER_SERVICE|\w*(?:IMAGE|VERSION|REGISTRY))
      | FLEET_(?:\w*ELECTION_\w+|PROPAGATE_DEBUG_SETTINGS_TO_AGENTS|DEBUG\w*|JSON_OUTPUT)
      | \w*(?:NAMESPACE|_WORKERS|_INTERVAL|_TIMEOUT|_PERIOD) | EXPERIMENTAL_\w+
      | AGENT_SCOPE | COMMIT | GO(?:GC|MAXPROCS|MEMLIMIT) | HOME | NO_PROXY | no_proxy
      | SSL_CERT_(?:DIR|FILE) | STRICT_VERIFY""",
    re.VERBOSE,
)
_TEMPLATE = re.compile(r"(\$\{[^{}]{1,200}\}|\Aglobal\.fleet\.clusterLabels\.[\w./-]+\Z)")
# In a template, a string after a field is a key to look up. Any other may be a value.
_TEMPLATE_STRING = re.compile(
    r"""(\b(?:get|index|hasKey) +\.[\w.]+(?: +"[^"]*")+)|"[^"]*"|`[^`]*`|'[^']*'|(?<= )\d{3,}"""
)
_SHELL_DEFAULT = re.compile(r"(\$\{[A-Za-z_]\w*)(?::?[-=+?]).*", re.DOTALL)
_DIGEST = re.compile(r"\[redacted:[0-9a-f]{16}\]")
# A lone field comes without a name, and fixes change no other ConfigMap's `config`.
_FLEET_CONFIG_MAPS = ("fleet-controller", "fleet-agent", "")


def redact_object(obj: Object) -> Object:
    """A copy of a whole object that is safe to show or store."""
    resource = resource_for(str(obj.get("apiVersion", "")), str(obj.get("kind", "")))
    return _redact(resource, strip_secrets(clone(obj)))


def redact_part(obj: Object, path: tuple[str, ...]) -> Any:
    """What `redact_object` would leave at this path of keys, at the cost of that part alone."""
    resource = resource_for(str(obj.get("apiVersion", "")), str(obj.get("kind", "")))
    part = clone(dig(obj, *path))
    for key in reversed(path):
        part = {key: part}
    # Names decide how some fields are masked.
    if "kind" not in obj or "metadata" not in obj:
        part, path = {"part": {"name": obj.get("name")} | part}, ("part", *path)
    elif isinstance(metadata := part.setdefault("metadata", {}), dict):
        metadata.setdefault("name", dig(obj, "metadata", "name"))
    return dig(_redact(resource, part), *map(redact, path))


def redact_field(resource: str, path: tuple[str, ...], value: Any) -> Any:
    """One value as `redact_object` would leave it. A segment `[name]` stands for a list item."""
    holder = clone(value)
    for segment in reversed(path):
        if not _is_item(segment):
            holder = {segment: holder}
        elif isinstance(holder, dict):
            holder = [{"name": segment[1:-1]} | holder]
        else:
            holder = [holder]
    if not isinstance(holder, dict):
        return redact(holder)
    if resource == "secrets" and path:
        holder["kind"] = "Secret"
    found: Any = _redact(resource, strip_secrets(holder))
    try:
        for segment in path:
            found = found[0 if _is_item(segment) else redact(segment)]
    except (LookupError, TypeError):
        return mask(value)
    if path and _is_item(path[-1]) and isinstance(value, dict) and "name" not in value:
        found.pop("name", None)
    return found


def _is_item(segment: str) -> bool:
    return segment.startswith("[") and segment.endswith("]")


def _redact(resource: str, obj: Object) -> Object:
    metadata = obj.get("metadata")
    name = str(metadata.get("name", "")) if isinstance(metadata, dict) else ""
    _mask_fields(obj, "")
    if resource == "configmaps":
        _replace(obj, "binaryData", mask)
        _replace(obj, "data", lambda data: _config_map(name, data))
    elif resource == "clusterregistrationtokens.management.cattle.io":
        _replace(obj, "status", mask)
    elif resource == "settings.management.cattle.io" and is_secret_name(name):
        _replace(obj, "value", mask)
        _replace(obj, "default", mask)
    elif resource == "namespaces" and name == "kube-system":
        # An agent that was given no clientID uses this uid.
        _replace(obj["metadata"], "uid", _digest)
    cleaned: Object = redact(obj)
    return cleaned


def _replace(holder: Object, key: str, change: Callable[[Any], Any]) -> None:
    if key in holder:
        holder[key] = change(holder[key])


def _mask_fields(value: Any, parent: str) -> None:
    """Fleet copies fields from kind to kind, so they are known by name at any depth."""
    if isinstance(value, list):
        for item in value:
            _mask_fields(item, parent)
    elif isinstance(value, dict):
        for key, item in value.items():
            if change := _FIELDS.get(key) or _FIELDS.get(f"{parent}.{key}"):
                value[key] = change(item)
            elif not isinstance(item, str):
                _mask_fields(item, key)


def _helm_values(values: Any) -> Any:
    return mask(values, _keep_templates)


def _keep_templates(text: str) -> str:
    pieces = _TEMPLATE.split(text)
    pieces[::2] = [piece and MARK for piece in pieces[::2]]
    pieces[1::2] = map(_without_literals, pieces[1::2])
    return "".join(pieces)


def _without_literals(template: str) -> str:
    if shell := _SHELL_DEFAULT.match(template):
        return f"{shell[1]}:-{MARK}}}"
    return _TEMPLATE_STRING.sub(lambda found: found[1] or f'"{MARK}"', template)


def _env(variables: Any) -> Any:
    if not isinstance(variables, list):
        return mask(variables)
    return [_variable(each) if isinstance(each, dict) else mask(each) for each in variables]


def _variable(variable: Object) -> Object:
    if not _HARMLESS_ENV.fullmatch(str(variable.get("name"))):
        _replace(variable, "value", mask)
    return variable


def _in_json(text: Any, change: Callable[[Any], Any]) -> Any:
    """Change the data inside JSON text. Text that needs no change keeps its layout."""
    try:
        data = json.loads(text)
        changed = change(clone(data))
    except (TypeError, ValueError, RecursionError):
        return mask(text)
    return text if changed == data else json.dumps(changed, separators=(",", ":"))


def _patch(text: Any) -> Any:
    return _in_json(text, mask)


def _config_map(name: str, data: Any) -> Any:
    if not isinstance(data, dict):
        return mask(data)
    if name == "known-hosts":
        return data
    masked = mask(data)
    if name in _FLEET_CONFIG_MAPS and "config" in data:
        masked["config"] = _in_json(data["config"], _fleet_config)
    return masked


def _fleet_config(config: Any) -> Any:
    return _redact("", config) if isinstance(config, dict) else mask(config)


def _digest(value: Any) -> Any:
    """Equal ids stay equal, so that a cluster can still be matched with its agent."""
    if not isinstance(value, str) or not value:
        return mask(value)
    if _DIGEST.fullmatch(value):
        return value
    return f"[redacted:{hashlib.sha256(value.encode(errors='replace')).hexdigest()[:16]}]"


# A field's name, or `parent.name` where the name alone is too common. Lists are passed through.
_FIELDS: dict[str, Callable[[Any], Any]] = {
    "helm.values": _helm_values,
    "templateValues": _helm_values,
    "spec.values": mask,
    "chart.values": mask,
    "chartValues": mask,
    "valuesContent": mask,
    "additionalManifest": mask,
    "machineGlobalConfig": mask,
    "machineSelectorConfig": mask,
    ".content": mask,
    "resources.content": mask,
    "modifiedStatus.patch": _patch,
    "perClusterState.patch": _patch,
    "clientID": _digest,
    "containers.env": _env,
    "initContainers.env": _env,
    "ephemeralContainers.env": _env,
    "agentEnvVars": _env,
    "appliedAgentEnvVars": _env,
}
