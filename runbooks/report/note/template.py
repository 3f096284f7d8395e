"""A team's own form of the note. It runs in the runbooks' Jinja, and every value is escaped."""

import html
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from kube.text.documents import DocumentError, decode
from kube.text.redaction import redact_text
from runbooks.core.errors import LanguageError, Unknown, UserError, suggest
from runbooks.core.paths import Facts
from runbooks.language.compiled import compile_pieces
from runbooks.language.filters import as_text
from runbooks.language.jinja import MAX_SOURCE
from runbooks.report import markdown as md
from runbooks.report.note.model import Incident

_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2")
_SIMULATED = "(simulated)"
_CODE = ("command", "commands", "undo_commands", "diff")


class _Code(str):
    """It must stay in one piece, to be copied."""


class _Names(Facts):
    """A misspelt name is an error, where Jinja would leave a gap in the ticket."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise LanguageError(f"`{name}` is not defined. {suggest(name, self._values)}")
        return _strict(self._values[name], name)

    def __str__(self) -> str:
        raise LanguageError(f"this has several values. {suggest('', self._values)}")


def _markdown(value: str) -> str:
    return md.code(value) if isinstance(value, _Code) and value else md.plain(value)


_ESCAPES: dict[str, Callable[[str], str]] = {
    ".html": html.escape,
    ".json": lambda value: json.dumps(value)[1:-1],
    ".txt": lambda value: " ".join(value.splitlines()),
}


def templated_note(incident: Incident, path: Path) -> str:
    """The file's suffix says how to escape, and any unknown one means Markdown."""
    name = path.stem if path.suffix.lower() in _TEMPLATE_SUFFIXES else path.name
    form = Path(name).suffix.lower()
    escape = _ESCAPES.get(form, _markdown)

    def finish(value: Any) -> str:
        if value is None or isinstance(value, _Code):
            return escape(value or "")
        return escape(redact_text(as_text(value)))

    title = f"{incident.title} {_SIMULATED}" if incident.is_simulated else incident.title
    names = _Names(msgspec.to_builtins(incident) | {"title": title})
    try:
        pieces = compile_pieces(_read(path))
        text = "".join(x if isinstance(x, str) else x.text(names, finish) for x in pieces)
    except Unknown as error:
        line = getattr(error.__context__, "lineno", None)
        why = str(error).replace("a runbook", "a template").replace(" or a probe", "")
        raise UserError(f"{path}{f':{line}' if line else ''}: {why}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(
            f"{path}: a value is used in a way that does not fit it ({type(error).__name__})."
            " `export RUN -o json` shows the values, under `incident`."
        ) from None
    if incident.is_simulated and _SIMULATED not in text:
        if form == ".json":
            raise UserError(
                f"{path}: the note would not say that it is simulated. Put {{{{ title }}}} into"
                " the template, or use --template built-in."
            )
        text = f"This note is of a demo or a drill {_SIMULATED}.\n\n{text}"
    return text.rstrip("\n") + "\n"


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            # Four bytes for each character are enough to see that it is too long.
            text = decode(file.read(4 * (MAX_SOURCE + 2)), str(path))
    except OSError as error:
        raise UserError(
            f"The template {path} cannot be read: {error.strerror}. Check the path."
        ) from None
    except DocumentError as error:
        raise UserError(str(error)) from None
    if not text.strip():
        raise UserError(f"The template {path} is empty. Write the note's text into it.")
    return text


def _strict(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return _Names(value)
    if isinstance(value, list):
        return [_strict(each, name) for each in value]
    return _Code(value) if name in _CODE and isinstance(value, str) else value
