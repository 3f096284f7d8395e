"""The way out of the engine and of triage: whatever is stored, asked or reported passes here.

A run's state is folded from stored events, so redaction must not touch a value that the engine
decides from. Those fields are listed here. Any other field, and so any new one, is redacted.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from msgspec import Struct

from kube.text.redaction import redact_text, without_controls

T = TypeVar("T")

# By name, in whichever event or part. A server is not among them: its URL can hold a password.
_IDENTITIES = frozenset(
    {
        *("context", "downstream", "kubeconfig", "user", "login"),
        *("uid", "cluster_uid", "cluster", "workspace"),
        *("resource", "kind", "namespace", "name", "display_name", "resource_version", "path"),
        *("target", "targets", "asked_for", "to", "moves", "ends"),
        *("runbook", "digest", "scenario", "parent", "step", "id", "input", "acknowledge", "risks"),
        *("goto", "leads_to", "waiting_for"),
    }
)


def redact_fields(value: T) -> T:
    return cast(T, _redacted(value, redact_text))


def _redacted(value: Any, text: Callable[[str], str]) -> Any:
    if type(value) is str:
        return text(value)
    if isinstance(value, Struct):
        return type(value)(*(_field(value, name) for name in value.__struct_fields__))
    if isinstance(value, dict):
        return {_redacted(key, text): _redacted(item, text) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_redacted(item, text) for item in value)
    return value


def _field(holder: Struct, name: str) -> Any:
    return _redacted(
        getattr(holder, name), without_controls if name in _IDENTITIES else redact_text
    )
