"""Templates and expressions as a reader sees them, with no cluster at hand and without Jinja."""

import re
from typing import Any

_TAG = re.compile(r"\{\{-?(.*?)-?\}\}|\{%-?\s*(\w+)(.*?)-?%\}\n?|\{#.*?#\}", re.DOTALL)
# These only dress a value up for a sentence.
_DRESSING = re.compile(
    r"\s*\|\s*(?:excerpt|listing|path|trim|string|to_json|to_yaml)\b(?:\([^()]*\))?"
)
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
_NAMES = (
    (re.compile(r"\bshared\."), ""),
    (re.compile(r"\.metadata\.(name|namespace)\b"), r".\1"),
)


def expression_text(source: str) -> str:
    parts = _QUOTED.split(_DRESSING.sub("", " ".join(source.split())))
    for pattern, short in _NAMES:
        parts[::2] = [pattern.sub(short, part) for part in parts[::2]]
    return "".join(parts)


def with_placeholders(template: str) -> str:
    """`{{ target.metadata.name }}` becomes `<target.name>`, and a block is put in brackets."""
    return _TAG.sub(_placeholder, template).strip()


def as_script(template: str) -> str:
    """For commands and YAML, where a block around whole lines becomes comments."""

    def mark(tag: re.Match[str]) -> str:
        before, after = template[: tag.start()].rstrip(" "), template[tag.end() :]
        at_an_edge = not before or before[-1] == "\n" or not after or tag[0][-1] == "\n"
        text = _placeholder(tag)
        return f"\n# {text.strip()}\n" if tag[2] and at_an_edge else text

    return "\n".join(filter(str.strip, _TAG.sub(mark, template).splitlines()))


def data_with_placeholders(data: Any) -> Any:
    if isinstance(data, dict):
        return {data_with_placeholders(k): data_with_placeholders(v) for k, v in data.items()}
    if isinstance(data, list):
        return [data_with_placeholders(each) for each in data]
    return with_placeholders(data) if isinstance(data, str) else data


def _placeholder(tag: re.Match[str]) -> str:
    if tag[1] is not None:
        return f"<{expression_text(tag[1])}>"
    if not tag[2]:
        return ""
    subject = expression_text(tag[3])
    ending = "\n" if tag[0].endswith("\n") else ""
    words = {"if": f"if {subject}", "elif": f"or if {subject}", "for": f"for each {subject}"}
    return f"[{(words | {'else': 'otherwise'}).get(tag[2], 'end')}]{ending}"
