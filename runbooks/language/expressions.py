"""Expressions and templates. What comes from a cluster is only ever data in them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, Protocol

from kube import shell
from kube.access import PartialList
from runbooks.core.errors import LanguageError, Unknown
from runbooks.core.paths import Facts, dig
from runbooks.language.filters import as_text
from runbooks.language.partial import not_whole

NOT_CHECKED = "(could not check)"

_PATH = (
    r"""(?!(?i:true|false|none)\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\["[\w./-]+"\]|\['[\w./-]+'\])*"""
)
_PLAIN_OUTPUT = re.compile(rf"\{{\{{ *({_PATH}) *\}}\}}")
_JINJA = re.compile(r"\{[{%#]")


class _Piece(Protocol):
    is_expression: bool

    def references(self) -> Iterator[tuple[str, ...]]: ...

    def value(self, scope: Facts) -> Any: ...

    def text(self, scope: Facts, finish: Callable[[Any], str]) -> str: ...


class _Path:
    is_expression = True

    def __init__(self, source: str) -> None:
        parts = re.findall(r"""["']([^"']+)["']|(\w+)""", source)
        self._name, *self._keys = (quoted or plain for quoted, plain in parts)

    def references(self) -> Iterator[tuple[str, ...]]:
        yield (self._name, *self._keys[:1])

    def value(self, scope: Facts) -> Any:
        value = dig(scope[self._name], *self._keys)
        if isinstance(value, PartialList) and not value:
            raise not_whole(".".join([self._name, *self._keys]))
        return value

    def text(self, scope: Facts, finish: Callable[[Any], str]) -> str:
        return finish(self.value(scope))


@lru_cache(maxsize=8192)
def _template(source: str) -> Sequence[str | _Piece]:
    parts = _PLAIN_OUTPUT.split(source)
    if not any(_JINJA.search(text) for text in parts[::2]):
        return [_Path(part) if index % 2 else part for index, part in enumerate(parts) if part]
    # Imported late: the library can be listed, and most rules run, without Jinja.
    from runbooks.language.compiled import compile_pieces

    return compile_pieces(source)


@lru_cache(maxsize=8192)
def _expression(source: str) -> _Piece:
    if "{{" in source.partition('"')[0].partition("'")[0]:
        raise LanguageError("this is an expression already. Remove the {{ }}.")
    pieces = _template(f"{{{{ {source.strip()} }}}}")
    if len(pieces) != 1 or isinstance(pieces[0], str):
        raise LanguageError(f"`{source[:80]}` is not one expression.")
    return pieces[0]


@lru_cache(maxsize=8192)
def references(source: str, *, template: bool) -> frozenset[tuple[str, ...]]:
    """The names that it reads, some with their first key. Raises if it does not compile."""
    pieces = _template(source) if template else [_expression(source)]
    return frozenset(x for each in pieces if not isinstance(each, str) for x in each.references())


def evaluate(source: str, scope: Facts) -> Any:
    return _guarded(_expression(source).value, scope)


def fill(data: Any, scope: Facts) -> Any:
    """Data with its templates filled in. A string that is one `{{ }}` keeps the value's type.

    A missing value is unknown: as text it would be wrong, and in a patch it would delete a field.
    """
    if isinstance(data, dict):
        return {as_text(fill(key, scope)): fill(value, scope) for key, value in data.items()}
    if isinstance(data, list):
        return [fill(item, scope) for item in data]
    if not isinstance(data, str):
        return data

    def present(value: Any) -> Any:
        if value is None:
            raise Unknown(f"{data.strip()[:120]} has no value")
        return value

    pieces = _template(data)
    if len(pieces) == 1 and not isinstance(pieces[0], str) and pieces[0].is_expression:
        return present(_guarded(pieces[0].value, scope))
    return "".join(_text(piece, scope, lambda value: as_text(present(value))) for piece in pieces)


def render(source: str, scope: Facts) -> str:
    """Text for a person. A part that cannot be known says so, and the rest stands."""
    return _render(source, scope.redacted, as_text)


def render_whole(source: str, scope: Facts) -> str:
    """As `render`, but it is unknown if any part is."""
    return "".join(_text(piece, scope.redacted, as_text) for piece in _template(source)).strip()


def render_command(source: str, scope: Facts) -> str:
    """As `render`, with every value quoted for a POSIX shell."""

    def quoted(quote: Callable[[str], str], value: Any) -> str:
        if isinstance(value, shell.Kubectl):
            return " ".join(map(quote, value.words))
        return quote(shell.operand(value) if isinstance(value, str) else as_text(value))

    return shell.command(lambda quote: _render(source, scope.redacted, partial(quoted, quote)))


def _render(source: str, scope: Facts, finish: Callable[[Any], str]) -> str:
    parts = []
    for piece in _template(source):
        try:
            parts.append(_text(piece, scope, finish))
        except Unknown:
            parts.append(finish(NOT_CHECKED))
    return "".join(parts).strip("\n").rstrip()


def _text(piece: str | _Piece, scope: Facts, finish: Callable[[Any], str]) -> str:
    return piece if isinstance(piece, str) else str(_guarded(piece.text, scope, finish))


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Unknown:
        raise
    except Exception as error:
        raise unexpected(error) from None


def unexpected(error: Exception) -> Unknown:
    """The error's own text is left out: it can quote any value of the object."""
    return Unknown(f"a field has an unexpected type or form ({type(error).__name__})")
