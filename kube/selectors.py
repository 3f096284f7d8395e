"""Label selectors, in kubectl's syntax and as the objects of the API hold them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

_NAME = r"[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?"
_KEY = rf"(?:[a-z0-9][a-z0-9.-]{{0,252}}/)?{_NAME}"
_VALUE = re.compile(f"(?:{_NAME})?", re.ASCII)
_TERM = re.compile(
    rf"""\s*(?: !\s*(?P<absent>{_KEY})
              | (?P<key>{_KEY}) (?: \s*(?P<sign>==|=|!=)(?P<value>[^,]*)
                                  | \s+(?P<word>in|notin)\s*\((?P<values>[^()]*)\) )?
         )\s*(?:,(?=\s*\S)|\Z)""",
    re.VERBOSE | re.ASCII,
)


class Requirement(NamedTuple):
    """The label has one of `values`, or any value if they are None; `negated` turns that round."""

    key: str
    values: frozenset[str] | None
    negated: bool = False

    def __str__(self) -> str:
        if self.values is None:
            return f"!{self.key}" if self.negated else self.key
        listed = ",".join(sorted(map(str, self.values)))
        if len(self.values) == 1:
            return f"{self.key}{'!=' if self.negated else '='}{listed}"
        return f"{self.key} {'notin' if self.negated else 'in'} ({listed})"


@dataclass(frozen=True)
class Selector:
    requirements: frozenset[Requirement] = frozenset()

    def __str__(self) -> str:
        return ",".join(sorted(map(str, self.requirements)))

    def matches(self, labels: Mapping[str, str]) -> bool:
        for key, values, negated in self.requirements:
            label = labels.get(key)
            if (isinstance(label, str) and (values is None or label in values)) == negated:
                return False
        return True

    @property
    def equalities(self) -> dict[str, str]:
        """Labels that every match has, for looking candidates up in an index."""
        return {
            key: min(values)
            for key, values, negated in sorted(self.requirements, key=lambda each: each.key)
            if values and len(values) == 1 and not negated
        }


@lru_cache(maxsize=4096)
def parse_selector(text: str) -> Selector:
    """Empty text selects everything. Bad syntax raises ValueError."""
    requirements = set()
    position, end = 0, len(text.rstrip())
    while position < end:
        term = _TERM.match(text, position)
        if not term:
            raise _bad_syntax(text)
        position = term.end()
        values = None
        if term["sign"] or term["word"]:
            listed = term["value"] if term["sign"] else term["values"]
            values = frozenset(value.strip() for value in listed.split(","))
            if not all(map(_VALUE.fullmatch, values)):
                raise _bad_syntax(text)
        negated = bool(term["absent"]) or term["sign"] == "!=" or term["word"] == "notin"
        requirements.add(Requirement(term["absent"] or term["key"], values, negated))
    return Selector(frozenset(requirements))


def _bad_syntax(text: str) -> ValueError:
    return ValueError(
        f"{text[:200]!r} is not a label selector; write one like 'app=web,tier in (a,b),!canary'"
    )


def from_label_selector(obj: Mapping[str, Any]) -> Selector:
    """From `matchLabels` and `matchExpressions`. A malformed one raises ValueError.

    An empty selector matches everything. What an absent one means is up to its owner.
    """
    try:
        labels = (obj.get("matchLabels") or {}).items()
        requirements = [Requirement(key, frozenset([value])) for key, value in labels]
        requirements += map(_expression, obj.get("matchExpressions") or ())
        if not all(isinstance(each.key, str) for each in requirements):
            raise TypeError
        return Selector(frozenset(requirements))
    except (AttributeError, KeyError, TypeError):
        raise ValueError("the label selector is malformed") from None


def _expression(expression: Mapping[str, Any]) -> Requirement:
    key, operator, values = expression["key"], expression["operator"], expression.get("values")
    if operator in ("In", "NotIn") and values and isinstance(values, list):
        return Requirement(key, frozenset(values), operator == "NotIn")
    if operator in ("Exists", "DoesNotExist") and not values:
        return Requirement(key, None, operator == "DoesNotExist")
    raise ValueError(f"the operator {operator!r} of label {key!r} does not go with its values")
