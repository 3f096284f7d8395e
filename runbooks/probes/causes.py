"""The case that applies to a target, and the advice that follows from it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from kube.text.redaction import MARK
from runbooks.core.errors import Unknown
from runbooks.core.paths import Facts, dig, items_of
from runbooks.core.versions import in_ranges
from runbooks.core.wording import sentence
from runbooks.format.cases import Advice, Case, Manual, Variant
from runbooks.format.common import listed
from runbooks.format.runbook import Runbook
from runbooks.language.cases import find, groups
from runbooks.language.conditions import holds
from runbooks.language.expressions import evaluate, render, render_command
from runbooks.language.filters import as_text
from runbooks.probes.kinds import ProbeScope


class Instructions(NamedTuple):
    text: str
    commands: tuple[str, ...]
    snippet: str


class FoundCase(Facts):
    """What expressions see as `cause`. `source` is the expression whose message matched."""

    NAMES = frozenset({"id", "text", "do"})

    def __init__(self, case: Case, scope: ProbeScope, source: str = "") -> None:
        self.case, self.id, self._scope, self._source = case, case.id, scope, source

    @property
    def text(self) -> str:
        return render(self.case.full_cause, self._scope)

    @property
    def do(self) -> str:
        return render(self.case.do, self._scope)

    def match(self, names: Facts) -> dict[str, Any]:
        """The pattern's groups. For a person, `names` is redacted before the message is cut up."""
        messages = _messages(self._source, names) if self._source else []
        found = next(filter(None, (find(self.case, each) for each in messages)), None)
        return found.groupdict() if found else dict.fromkeys(groups(self.case), MARK)


def find_case(runbook: Runbook, scope: ProbeScope) -> FoundCase | None:
    """The first that is seen to apply. Raises Unknown if none is, and one could not be checked."""
    # By identity, since an added case may have the id of one of the runbook's own.
    sources: dict[int, str] = {}
    unknown = None
    for source in runbook.messages if any(case.matches for case in runbook.cases) else ():
        try:
            for message in _messages(source, scope):
                for case in scope.cases.candidates(runbook.id, message):
                    sources.setdefault(id(case), source)
        except Unknown as error:
            unknown = unknown or error
    for case in runbook.cases:
        try:
            if (id(case) in sources or not case.matches) and _applies(case, scope):
                return FoundCase(case, scope, sources.get(id(case), ""))
        except Unknown as error:
            unknown = unknown or error
    if unknown:
        raise unknown
    return None


def messages_of(runbook: Runbook, names: Facts) -> list[str]:
    """What the cases are matched against, as far as it can be read."""
    found = []
    for source in runbook.messages:
        with suppress(Unknown):
            found += _messages(source, names)
    return list(dict.fromkeys(found))


def _messages(source: str, names: Facts) -> list[str]:
    return [as_text(each) for each in items_of(evaluate(source, names)) if each]


def _applies(case: Case, scope: ProbeScope) -> bool:
    if not holds(case.when, scope.subject, scope):
        return False
    return not case.fleet or in_ranges(dig(scope["fleet"], "version"), listed(case.fleet))


def instructions(
    manual: Manual, scope: ProbeScope, extended: ProbeScope | None = None
) -> Instructions:
    """A case that only the `extended` scope has adds its advice, and hides no other."""
    causes = _causes([extended or scope, scope]) if manual.with_cause else []
    parts = [(manual, scope), *causes, *((each, scope) for each in _variants(manual, scope))]
    commands = (render_command(each, names) for part, names in parts for each in part.commands)
    return Instructions(
        "\n".join(filter(None, (render(part.do, names) for part, names in parts))),
        tuple(scope.runnable(each) for each in commands if each),
        "\n".join(filter(None, (render(part.snippet, names) for part, names in parts))),
    )


def _causes(scopes: list[ProbeScope]) -> list[tuple[Advice, ProbeScope]]:
    cases: dict[int, tuple[Advice, ProbeScope]] = {}
    for scope in scopes:
        with suppress(Unknown):
            if found := scope.cause:
                cases[id(found.case)] = found.case, scope
    return list(cases.values())


def _variants(manual: Manual, scope: ProbeScope) -> Iterator[Advice]:
    for variant in manual.either:
        if part := _if_it_applies(variant, scope):
            yield part
            break
    yield from filter(None, (_if_it_applies(variant, scope) for variant in manual.also))


def _if_it_applies(variant: Variant, scope: ProbeScope) -> Advice | None:
    """A command that may be for another situation is not shown."""
    try:
        return variant if holds(variant.when, scope.subject, scope) else None
    except Unknown:
        doubt = sentence(f"Could not check whether {variant.if_ or 'the next advice applies'}")
        return Advice(do=f"{doubt} If so: {variant.do}" if variant.do else doubt)
