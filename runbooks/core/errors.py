"""The errors of all layers. One that is the user's to fix names the cause and the next step."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from kube.errors import Kept


class UserError(Exception):
    """Bad usage or input. Fronts print the message and exit with 2."""


class Problem(NamedTuple):
    """One mistake in a file."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class FormatError(UserError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))


class Unknown(Kept):
    """Something could not be seen. It must never be taken for absent, healthy or fixed."""


class NoDownstream(Unknown):
    """No context was given for the target's own cluster."""

    def __init__(self, cluster: str, detail: str = "") -> None:
        super().__init__(f"no downstream context for {cluster}{detail and f': {detail}'}")
        self.cluster = cluster


class OverBudget(Unknown):
    def __init__(self, budget: int, kind: str) -> None:
        super().__init__(f"triage makes at most {budget} single reads of {kind}")


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    names = sorted(known)
    if close := get_close_matches(str(word).strip(), names, n=1):
        return f"Did you mean `{close[0]}`?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}."


class LanguageError(Unknown):
    """`lint` reports it. If one is met at run time, the result is unknown and never healthy."""


@contextmanager
def odd_fields_as_unknown() -> Iterator[None]:
    """A real server enforces its schema, but a dump or an older CRD does not."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unknown("a field has an unexpected type or form") from error
