"""Laying a partial object over a whole one, and filling in times and references."""

import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from kube.text.documents import MAX_BYTES
from runbooks.core.clock import format_time, parse_duration
from runbooks.simulation.patterns import embedded_json

# A container is in one state at a time, so merging two would be wrong.
_REPLACED_WHOLE = ("state", "lastState")
_TIME = re.compile(r"now(?:([+-])(\d\S*))?")
# Narrow enough to leave Kubernetes' own $(VARIABLE) and shell commands alone.
_REFERENCE = re.compile(
    r"\$(value)\b|\$\((now(?:[+-]\w+)?|(?:[A-Z]\S*/\S+ |(?=metadata\.|spec\.|status\.))[^)\s]+)\)"
)


def overlay(base: Any, patch: Any) -> Any:
    """Neither argument is changed, but the result shares parts with `base`."""
    if isinstance(patch, list):
        return _overlay_list(base if isinstance(base, list) else [], patch)
    if not isinstance(patch, dict):
        return patch
    if isinstance(base, str) and (embedded := embedded_json(base)) is not None:
        return json.dumps(overlay(embedded, patch))
    result = dict(base) if isinstance(base, dict) else {}
    for written, value in patch.items():
        key = written.removesuffix("!")
        if value is None:
            result.pop(key, None)
        else:
            replace = key != written or key in _REPLACED_WHOLE
            result[key] = overlay(None if replace else result.get(key), value)
    return result


def _overlay_list(base: list[Any], patch: list[Any]) -> list[Any]:
    key = next((key for key in ("name", "type") if _all_have([*base, *patch], key)), None)
    if not (base and patch and key):
        return [overlay(None, item) for item in patch if not _is_deletion(item)]
    result = dict(enumerate(base))
    for position, item in enumerate(patch, len(base)):
        identity = [key, "kind"] if "kind" in item else [key]
        same = (i for i, old in enumerate(base) if all(old.get(k) == item[k] for k in identity))
        index = next(same, position)
        if _is_deletion(item):
            result.pop(index, None)
        else:
            result[index] = overlay(result.get(index), item)
    return list(result.values())


def _all_have(items: list[Any], key: str) -> bool:
    return all(isinstance(item, dict) and key in item for item in items)


def _is_deletion(item: Any) -> bool:
    return isinstance(item, dict) and item.get("$patch") == "delete"


def time_of(text: str, now: datetime) -> datetime | None:
    """The moment that `now-3h` means, or None for other text."""
    if not (match := _TIME.fullmatch(text)):
        return None
    seconds = parse_duration(match[2] or "0")
    return now + timedelta(seconds=-seconds if match[1] == "-" else seconds)


def fill(data: Any, now: datetime, look_up: Callable[[str], Any], *, fresh: bool = False) -> Any:
    """A copy with times and references filled in. With `fresh`, past times become `now`."""

    def resolve(word: str) -> Any:
        if moment := time_of(word, now):
            return format_time(max(moment, now) if fresh else moment)
        return look_up(word)

    def inside_text(match: re.Match[str]) -> str:
        value = resolve(match[1] or match[2])
        return "" if value is None else str(value)

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: walk(each) for key, each in value.items()}
        if isinstance(value, list):
            return [walk(each) for each in value]
        if not isinstance(value, str):
            return value
        if _TIME.fullmatch(value):
            return resolve(value)
        if "$" not in value:
            return value
        if whole := _REFERENCE.fullmatch(value):
            return resolve(whole[1] or whole[2])
        text = _REFERENCE.sub(inside_text, value)
        if len(text) > MAX_BYTES:
            raise ValueError(f"references make a text over the limit of {MAX_BYTES >> 20} MiB.")
        return text

    return walk(data)


def as_literal(text: str) -> str:
    """Text from a cluster, changed just enough that `fill` takes no part of it for a reference."""
    if _TIME.fullmatch(text):
        return f"{text} "
    return _REFERENCE.sub(lambda match: f"$ {match[0][1:]}", text)
