"""Conditions as sentences in Markdown, for a reader who checks them by eye."""

import json
import re
from collections.abc import Iterator
from typing import Any

from runbooks.format.common import given, listed
from runbooks.format.conditions import TESTS, Condition
from runbooks.report import markdown as md
from runbooks.report.pages.placeholders import (
    data_with_placeholders,
    expression_text,
    with_placeholders,
)

_CODE = re.compile(r"`([^`\n]+)`|(<[\w(\[\"'][^\n]*?(?<![ -])>)")
_UNLESS_SEEN = re.compile(r"not \(([\w.]+) is seen and \1\)")
_SHAPES = {
    "set": "is set",
    "unset": "is missing, empty, zero or false",
    "absent": "is missing",
    "list": "is a list",
    "map": "is a mapping",
    "loopback": "is a loopback URL",
}
_VERBS = {
    "equals": "is",
    "not_equals": "is not",
    "in_": "is",
    "matches": "matches",
    "differs_from": "differs from",
    "older_than": "is older than",
    "newer_than": "is newer than",
    "after": "is not before",
    "above": "is above",
    "below": "is below",
    "version": "is a version in",
}


def code(value: object) -> str:
    return md.code(value, _printable)


def block(content: str, language: str = "") -> str:
    return md.block(content, language, _printable)


def prose(template: str) -> str:
    """A runbook's text, with its paragraphs and code spans, and placeholders for its templates."""
    lines = filter(str.strip, with_placeholders(template).splitlines())
    return "\n\n".join(map(_line, lines))


def name(source: str) -> str:
    return code(expression_text(source))


def in_words(conditions: list[Condition] | None) -> str:
    """A nested list, of which every item must hold."""
    return md.bullets(map(_condition, conditions or ()))


def _printable(text: str) -> str:
    """A runbook's patterns and patches hold nothing from a cluster, and a mask would break them."""
    return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text)


def _line(text: str) -> str:
    # Escaping trims a text, so the code spans are put back into the escaped whole.
    spans = iter([code(found[1] or found[2]) for found in _CODE.finditer(text)])
    return re.sub("\ue000", lambda _: next(spans, ""), md.text(_CODE.sub("\ue000", text)))


def _condition(c: Condition) -> str:
    of = f" of {name(c.of)}" if c.of else ""
    if c.field_ is not None:
        subject = (name(c.of) if c.of else "it") if c.field_ == "." else code(c.field_) + of
        if "[]" in c.field_:
            subject = f"one of {subject}"
        return f"{subject} {' and '.join(_tests(c))}"
    if c.condition is not None:
        return _status_condition(c, of)
    if c.age is not None:
        subject = name(c.of) if c.of else "it"
        return f"{subject} is {'more' if c.age[0] == '>' else 'less'} than {c.age[1:].strip()} old"
    if source := c.some or c.none:
        if not c.where:
            return f"there is {'something' if c.some else 'nothing'} in {name(source)}"
        return _group(f"for {'at least one' if c.some else 'none'} of {name(source)}", c.where)
    if c.not_:
        return f"it is not true that {_condition(c.not_)}"
    if c.expr:
        if unless := _UNLESS_SEEN.fullmatch(c.expr.strip()):
            return f"{name(unless[1])} is false, or you cannot see it"
        return f"{name(c.expr)} is true"
    return _group("one of these holds" if c.any_ else "all of these hold", c.any_ or c.all_)


def _group(lead: str, conditions: list[Condition] | None) -> str:
    return f"{lead}:\n{in_words(conditions)}"


def _status_condition(c: Condition, of: str) -> str:
    kinds = " or ".join(map(code, listed(c.condition)))
    state = "exists" if c.status is None else f"is {code(str(c.status).capitalize())}"
    more = (f"its {'message' if x.startswith('matches') else 'time'} {x}" for x in _tests(c))
    return " and ".join([f"the condition {kinds}{of} {state}", *more])


def _tests(condition: Condition) -> Iterator[str]:
    for test in given(condition, *TESTS):
        wanted = getattr(condition, test)
        if test == "is_":
            yield _SHAPES[wanted]
        elif test in ("differs_from", "after"):
            yield f"{_VERBS[test]} {name(wanted)}"
        elif test in ("matches", "version"):
            yield f"{_VERBS[test]} {' or '.join(map(code, listed(wanted)))}"
        elif test == "in_" and isinstance(wanted, str):
            yield f"is in {_value(wanted)}"
        else:
            choices = wanted if test == "in_" else [wanted]
            yield f"{_VERBS[test]} {' or '.join(map(_value, choices))}"


def _value(value: Any) -> str:
    value = data_with_placeholders(value)
    return code(value if value and isinstance(value, str) else json.dumps(value))
