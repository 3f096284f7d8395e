"""Conditions, as they are written. `runbooks.language.conditions` evaluates them."""

from typing import Annotated, Literal

from msgspec import Meta, field

from runbooks.core.strict import Strict
from runbooks.format.common import (
    Expression,
    FieldPath,
    Pattern,
    RunbookId,
    Template,
    Templated,
    VersionRange,
    exactly_one,
    given,
)

KINDS = ("field_", "condition", "age", "some", "none", "any_", "all_", "not_", "expr")
TESTS = (
    "is_",
    "equals",
    "not_equals",
    "in_",
    "matches",
    "explained_by",
    "matches_cases_of",
    "differs_from",
    "older_than",
    "newer_than",
    "after",
    "above",
    "below",
    "version",
)
MESSAGE_TESTS = ("matches", "explained_by", "matches_cases_of")
TIME_TESTS = ("older_than", "newer_than", "after")
Shape = Literal["set", "unset", "absent", "list", "map", "loopback"]


class Condition(Strict, dict=True):
    """One statement that is true, false or unknown."""

    field_: FieldPath | None = field(default=None, name="field")
    condition: str | list[str] | None = None
    age: Annotated[str, Meta(pattern=r"^[<>] ?(\d+[dhms])+$")] | None = None
    some: Expression | None = None
    none: Expression | None = None
    any_: "Conditions | None" = field(default=None, name="any")
    all_: "Conditions | None" = field(default=None, name="all")
    not_: "Condition | None" = field(default=None, name="not")
    expr: Expression | None = None

    if_unknown: bool | None = None
    of: Expression | None = None
    status: str | bool | None = None
    where: "Conditions | None" = None

    is_: Shape | None = field(default=None, name="is")
    equals: Templated = None
    not_equals: Templated = None
    in_: list[Templated] | Template | None = field(default=None, name="in")
    matches: Pattern | list[Pattern] | None = None
    explained_by: RunbookId | None = None
    matches_cases_of: RunbookId | None = None
    differs_from: Expression | None = None
    older_than: Template | None = None
    newer_than: Template | None = None
    after: Expression | None = None
    above: float | Template | None = None
    below: float | Template | None = None
    version: VersionRange | list[VersionRange] | None = None

    def __post_init__(self) -> None:
        kind = exactly_one(self, *KINDS)
        allowed = _OPTIONS.get(kind, ())
        if extra := [
            key for key in given(self, "of", "status", "where", *TESTS) if key not in allowed
        ]:
            raise ValueError(f"`{extra[0].rstrip('_')}` does not go with `{kind.rstrip('_')}`.")
        if kind == "field_" and not given(self, *TESTS):
            tests = ", ".join(test.rstrip("_") for test in TESTS)
            raise ValueError(f"`field` needs a test. Add one of: {tests}.")


Conditions = Annotated[list[Condition], Meta(min_length=1)]

_OPTIONS = {
    "field_": ("of", *TESTS),
    "condition": ("of", "status", *MESSAGE_TESTS, *TIME_TESTS),
    "age": ("of",),
    "some": ("where",),
    "none": ("where",),
}
