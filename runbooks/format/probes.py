"""Probes, as they are written. `runbooks.probes.kinds` runs them."""

from functools import cached_property

from msgspec import field

from runbooks.core.strict import Strict
from runbooks.format.common import (
    Duration,
    Expression,
    FieldPath,
    Name,
    Pattern,
    Resource,
    Side,
    Template,
    exactly_one,
    given,
)
from runbooks.format.conditions import Conditions

_OPTIONS = {
    "get": ("namespace", "name", "keys"),
    "list_": ("namespace", "labels", "fields", "where"),
    "events": ("where",),
    "logs": ("namespace", "container", "matches", "unless", "since", "about"),
    "call": ("with_",),
    "value": ("where",),
    "holds": (),
    "text": (),
    "first": (),
}


class Probe(Strict, dict=True):
    """A named value, read when it is first used. `when` and `if` are for a row of `first`."""

    get: Resource | None = None
    list_: Resource | None = field(default=None, name="list")
    events: Expression | None = None
    logs: Template | None = None
    call: Name | None = None
    value: Expression | None = None
    holds: Conditions | None = None
    text: Template | None = None
    first: "list[Probe] | None" = None

    when: Conditions | None = None
    if_: str = field(default="", name="if")
    placeholder: str = ""
    side: Side = "management"
    namespace: Template | None = None
    name: Template | None = None
    keys: bool | None = None
    labels: Template | None = None
    fields: dict[FieldPath, Template] | None = None
    where: Conditions | None = None
    container: str | list[str] | None = None
    matches: Pattern | list[Pattern] | None = None
    unless: Pattern | list[Pattern] | None = None
    since: Duration | None = None
    about: Expression | None = None
    with_: dict[Name, Expression] | None = field(default=None, name="with")

    def __post_init__(self) -> None:
        kind = self.kind
        options = {option for each in _OPTIONS.values() for option in each}
        if extra := sorted(set(given(self, *options)) - set(_OPTIONS[kind])):
            raise ValueError(f"`{extra[0].rstrip('_')}` does not go with `{kind.rstrip('_')}`.")
        for needing, key in (("get", "name"), ("logs", "namespace")):
            if kind == needing and getattr(self, key) is None:
                raise ValueError(f"`{kind}` needs `{key}`. Add it.")

    @property
    def resource(self) -> str | None:
        """What it reads. `lint` checks its spelling, and the page names its objects after it."""
        return self.get or self.list_

    @cached_property
    def kind(self) -> str:
        return exactly_one(self, *_OPTIONS)
