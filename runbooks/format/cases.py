"""Causes, and the advice that a person follows, as they are written."""

from typing import Literal

from msgspec import field

from runbooks.core.releases import with_rancher
from runbooks.core.strict import Strict
from runbooks.format.common import Id, Pattern, Template, VersionRange, as_template, listed
from runbooks.format.conditions import Conditions

# Captured from a running Fleet, seen in a public report, or derived from source code.
Origin = Literal["captured", "report", "source"]


def known_bug(link: str, fixed_in: str | list[str] | None) -> str:
    """A sentence, or nothing if neither is known."""
    if not (link or fixed_in):
        return ""
    releases = " and ".join(map(with_rancher, listed(fixed_in)))
    cure = f", fixed in Fleet {releases}" if releases else ""
    return f"This is a known bug{link and f' ({link})'}{cure}."


class Advice(Strict, kw_only=True):
    """What to do by hand."""

    do: Template = ""
    commands: list[Template] = []
    snippet: Template = ""


class Variant(Advice, kw_only=True):
    """Advice for one situation. `if` says in words what `when` tests, for the runbook's page."""

    when: Conditions | None = None
    if_: str = field(default="", name="if")


class Manual(Advice, kw_only=True):
    """Its own advice comes first, then the case's, one of `either`, and any of `also`."""

    with_cause: bool = False
    either: list[Variant] = []
    also: list[Variant] = []

    def __post_init__(self) -> None:
        if not (self.do or self.with_cause or self.either):
            raise ValueError("the key `do` is missing. Add it.")


class Case(Advice, kw_only=True):
    """One cause of the runbook's incident."""

    id: Id
    cause: Template
    matches: Pattern | list[Pattern] | None = None
    and_matches: Pattern | list[Pattern] | None = None
    unless: Pattern | list[Pattern] | None = None
    when: Conditions | None = None
    fleet: VersionRange | list[VersionRange] | None = None
    example: str | list[str] | None = None
    example_from: Origin | list[Origin] | None = None
    bug: str = ""
    fixed_in: str | list[str] | None = None

    def __post_init__(self) -> None:
        if not self.do:
            raise ValueError("the key `do` is missing. Say what to do about this cause.")
        if not (self.matches or self.when):
            raise ValueError("a case needs `matches` or `when`. Add one.")
        if self.matches and not self.example:
            raise ValueError("`matches` needs an `example`. Add a message as it was printed.")
        if (self.and_matches or self.unless) and not self.matches:
            raise ValueError("`and_matches` and `unless` need `matches`. Add it.")
        if len(self.origins) not in (0, len(self.examples)):
            raise ValueError("`example_from` needs one word for each `example`. Correct it.")

    @property
    def origins(self) -> list[Origin]:
        return listed(self.example_from)

    @property
    def examples(self) -> list[str]:
        return listed(self.example)

    @property
    def full_cause(self) -> str:
        """The template of the cause, with what is known about a bug behind it."""
        return f"{self.cause} {known_bug(self.bug, self.fixed_in)}".rstrip()

    @property
    def by_text_alone(self) -> bool:
        return not (self.when or self.fleet)

    @property
    def is_added(self) -> bool:
        return isinstance(self, AddedCase)


class AddedCase(Case, kw_only=True):
    """One that an extension has added. Wherever its cause is shown, so is its `origin`."""

    origin: str

    @property
    def full_cause(self) -> str:
        return f"{super().full_cause} (added by {as_template(self.origin)})"
