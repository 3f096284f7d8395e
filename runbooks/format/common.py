"""Small types that the parts of the format share."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")


@dataclass(frozen=True)
class Written:
    """Marks the language of a string, so that `runbooks.catalog.references` can try each one."""

    language: Literal["duration", "expression", "path", "pattern", "range", "runbook", "template"]


Duration = Annotated[str, Written("duration")]
Expression = Annotated[str, Written("expression")]
FieldPath = Annotated[str, Written("path")]
Pattern = Annotated[str, Written("pattern")]
RunbookId = Annotated[str, Written("runbook")]
VersionRange = Annotated[str, Written("range")]
Template = Annotated[str, Written("template")]
# Any data, in which each string is a template.
Templated = Annotated[Any, Written("template")]

Id = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=63)]
Name = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]*$", max_length=63)]
Resource = Annotated[str, Meta(pattern=r"^[a-z0-9]+(\.[a-z0-9-]+)*$")]
Side = Literal["management", "downstream"]


def listed(value: T | list[T] | None) -> list[T]:
    """Many keys take one value or a list."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_template(text: str) -> str:
    """A template that shows exactly this text."""
    return re.sub(r"\{(?=[{%#])", '{{ "{" }}', text)


def given(struct: Struct, *fields: str) -> list[str]:
    return [field for field in fields if getattr(struct, field) is not None]


def exactly_one(struct: Struct, *fields: str) -> str:
    """The one of these keys that the author wrote."""
    found = given(struct, *fields)
    if len(found) != 1:
        choices = ", ".join(field.rstrip("_") for field in fields)
        present = " and ".join(f"`{field.rstrip('_')}`" for field in found) or "none"
        raise ValueError(f"needs exactly one of: {choices}. It has {present}.")
    return found[0]
