"""How a scenario names objects and their fields."""

import json
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from kube.objects import Ref, resource_for

# Rancher has other kinds of these names; those are written with their group.
_FLEET_FIRST = ("clusters", "clusterregistrationtokens")
_STEP = r"\.?([^.\[\]\s]+)|\[([^\[\]]+)\]"


class Pattern(NamedTuple):
    """Objects of one kind, by globs of their namespace and name."""

    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return "/".join([self.kind, *{self.namespace} - {"*"}, self.name])

    def matches(self, ref: Ref) -> bool:
        return (
            _is_kind(self.kind, ref.resource)
            and fnmatchcase(ref.name, self.name)
            and fnmatchcase(ref.namespace, self.namespace)
        )


def parse_pattern(text: str) -> Pattern:
    parts = text.split("/")
    if len(parts) not in (2, 3) or not all(parts):
        raise ValueError(
            f"`{text}` does not name an object. Write Kind/name or Kind/namespace/name."
        )
    return Pattern(parts[0], parts[1] if len(parts) == 3 else "*", parts[-1])


@lru_cache(maxsize=4096)
def _is_kind(kind: str, resource: str) -> bool:
    word, _, group = kind.lower().partition(".")
    plural, _, actual_group = resource.partition(".")
    if plural not in (word, resource_for("v1", word)):
        return False
    if not group and plural in _FLEET_FIRST:
        group = "fleet.cattle.io"
    return group in ("", actual_group)


@lru_cache(maxsize=1024)
def parse_field(path: str) -> tuple[str, ...]:
    if not re.fullmatch(r"(?:\.?[^.\[\]\s]++|\[[^\[\]]++\])++", path):
        raise ValueError(f"`{path}` is not a field. Write one like status.conditions[Ready].status")
    return tuple(key or bracketed.strip("\"'") for key, bracketed in re.findall(_STEP, path))


def field_at(obj: Any, path: str) -> Any:
    """The value, or None. Brackets hold a key with dots, or an item's name, type or index."""
    for step in parse_field(path):
        if isinstance(obj, str):
            obj = embedded_json(obj)
        if isinstance(obj, dict):
            obj = obj.get(step)
        elif isinstance(obj, list):
            obj = next((item for index, item in enumerate(obj) if _is(item, index, step)), None)
        else:
            return None
    return obj


def _is(item: Any, index: int, step: str) -> bool:
    named = isinstance(item, dict) and step in (item.get("name"), item.get("type"))
    return named or step == str(index)


def embedded_json(text: str) -> dict[str, Any] | None:
    """The mapping in a text such as a ConfigMap's `config`."""
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
