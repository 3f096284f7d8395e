"""The filters that runbooks get beside Jinja's own. Each takes None for a missing value."""

import base64
import json
from collections.abc import Callable, Mapping
from typing import Any

import regex
import yaml

from kube.shell import Kubectl
from kube.text.redaction import redact_text
from runbooks.core.clock import format_age, parse_duration
from runbooks.core.errors import LanguageError
from runbooks.core.paths import child, dig, items_of, values_at
from runbooks.core.status import current_condition
from runbooks.core.versions import version_of
from runbooks.core.wording import count
from runbooks.language import patterns
from runbooks.language.budget import limited

_NOT_ENVIRONMENT = regex.compile(
    r"(?m)^(?!(?:Job Failed[^\n=]*\d)?(?:[A-Z_][A-Z0-9_]*|[a-z]+_proxy)=).+"
)
_JSON = json.JSONEncoder(
    ensure_ascii=False, default=lambda v: dict(v) if isinstance(v, Mapping) else str(v)
)


def _to_json(value: Any) -> str:
    """A small list can hold the same long text many times, so the limit applies as it grows."""
    chunks, length = [], 0
    for chunk in _JSON.iterencode(value):
        chunks.append(chunk)
        length += len(chunk)
        limited(length)
    return "".join(chunks)


def as_text(value: Any) -> str:
    if isinstance(value, str | Kubectl):
        return str(value)
    return "none" if value is None else _to_json(value)


def _default(value: Any, fallback: Any = "") -> Any:
    return fallback if value is None or value == "" else value


def _join(items: Any, separator: str = "") -> str:
    parts, length = [], 0
    for part in map(as_text, items_of(items)):
        parts.append(part)
        length += len(part) + len(separator)
        limited(length)
    return separator.join(parts)


def _replace(text: Any, old: str, new: str) -> str:
    text = text or ""
    limited(len(text) + text.count(old) * len(new))
    return str(text.replace(old, new))


def _indent(text: str, width: int = 2) -> str:
    limited(width)
    return _replace(text, "\n", "\n" + " " * width)


def _listing(items: Any, most: int = 5) -> str:
    """`a, b, c and 4 more`. Objects are given by name."""
    items = items_of(items)
    names = [dig(item, "metadata", "name") or item for item in items[:most]]
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return _join(names, ", ") + rest or "none"


def _count(items: Any, noun: str, plural: str = "") -> str:
    """`1 cluster`, `3 clusters`."""
    return count(items if type(items) is int else items_of(items), noun, plural)


def _path(obj: Any) -> str:
    metadata = child(obj, "metadata")
    return "/".join(filter(None, [child(metadata, "namespace"), child(metadata, "name")]))


def _object(obj: Any) -> str:
    """`Deployment shop/web`, also of an entry in a status that only names the object."""
    names = obj if child(obj, "metadata") else {"metadata": obj}
    return f"{child(obj, 'kind')} {_path(names)}"


def _field(value: Any, path: str) -> list[Any]:
    found = values_at(path)
    return [each for item in items_of(value) for each in found(item) if each is not None]


def _captured(found: regex.Match[str]) -> Any:
    return found.groupdict() or next((each for each in found.groups() if each), found[0])


def _capture(text: Any, pattern: str) -> Any:
    """The named groups of the first match, else its first group, else all of it."""
    found = patterns.search(pattern, text or "")
    return found and _captured(found)


def _capture_all(text: Any, pattern: str) -> list[Any]:
    return [_captured(found) for found in patterns.find_all(pattern, text or "")]


def excerpt(text: Any, length: int = 300) -> str:
    """One line. The middle goes, because Go errors end with their cause."""
    # A cut could leave a secret without the words by which it is recognised.
    redacted = redact_text(as_text(text))
    # The diff that an API server appends would push its reason out.
    line = " ".join(redacted.partition("\n@@ -")[0].split())
    head = length // 3
    return line if len(line) <= length else f"{line[:head]} ... {line[head - length :]}"


def without_environment(text: Any) -> str:
    """A git job's message can be the end of its log, which starts with its environment."""
    return "\n".join(_NOT_ENVIRONMENT.findall(text or ""))


def _bytes(quantity: Any) -> float:
    """A Kubernetes quantity such as `512Mi`, `1G` or `129e6`."""
    found = regex.fullmatch(r"([\d.]+(?:e\d+)?)(?:([kKMGTPE])(i?)|(m))?", as_text(quantity))
    if not found:
        raise LanguageError("`bytes` needs a quantity, such as 512Mi")
    power = " KMGTPE".index(found[2].upper()) if found[2] else -1 if found[4] else 0
    return float(float(found[1]) * (1024 if found[3] else 1000) ** power)


def _from_json(text: Any) -> Any:
    return json.loads(text) if text else None


def _pointers(patch: Any) -> list[str]:
    """The JSON pointers of the fields that a merge patch changes. A list counts as one field."""
    found = []
    for key, value in patch.items() if isinstance(patch, dict) else ():
        if key in ("$patch", "$retainKeys"):
            continue
        name = regex.sub(r"^\$(?:setElementOrder|deleteFromPrimitiveList)/", "", key)
        pointer = "/" + name.replace("~", "~0").replace("/", "~1")
        found += [pointer + below for below in _pointers(value) or [""]]
    return list(dict.fromkeys(found))


def _to_yaml(value: Any) -> str:
    """A text always takes one line, so that it fits at any depth of a snippet."""
    plain = json.loads(_to_json(value))
    style = '"' if isinstance(plain, str) and not plain.isprintable() else None
    return (
        yaml.safe_dump(plain, default_style=style, sort_keys=False, allow_unicode=True, width=2**30)
        .removesuffix("\n...\n")
        .rstrip("\n")
    )


def host(url: Any) -> str:
    """Host and port, also of `git@host:path`."""
    text = url or ""
    if "://" not in text:
        return text.rpartition("@")[2].partition(":")[0].partition("/")[0]
    # `urlsplit` would take the brackets of a redacted password for an IPv6 address.
    return str(regex.split(r"[/?#]", text.partition("://")[2])[0].rpartition("@")[2])


FILTERS: dict[str, Callable[..., Any]] = {
    "bytes": _bytes,
    "capture": _capture,
    "capture_all": _capture_all,
    "condition": current_condition,
    "count": _count,
    "default": _default,
    "duration": format_age,
    "excerpt": excerpt,
    "field": _field,
    "from_json": _from_json,
    "host": host,
    "indent": _indent,
    "join": _join,
    "keys": lambda mapping: list(mapping or ()),
    "listing": _listing,
    "to_base64": lambda text: base64.b64encode(as_text(text or "").encode()).decode(),
    "namespace": lambda kubectl, name=None: Kubectl(kubectl.context, as_text(name or "")),
    "object": _object,
    "path": _path,
    "pointers": _pointers,
    "regex_escape": lambda text: regex.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text),
    "replace": _replace,
    "seconds": parse_duration,
    "split": lambda text, separator=None: (text or "").split(separator),
    "string": as_text,
    "to_json": _to_json,
    "to_yaml": _to_yaml,
    "version": version_of,
    "without_environment": without_environment,
}
