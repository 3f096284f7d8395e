"""Turns a document into a typed model, and names every mistake by file, line and key."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from kube.text.documents import Document
from runbooks.core.booleans import WORDS, is_boolean_field, place_of
from runbooks.core.errors import FormatError, Problem, suggest

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

# Nobody reads more, and each costs a search for what was meant.
MAX_MISTAKES = 100

_MEANINGS = WORDS | {"true": True, "false": False, "1": 1}
_PLAIN_WORDS = {
    "array": "a list",
    "bool": "true or false",
    "float": "a number",
    "int": "a whole number",
    "null": "nothing",
    "object": "a mapping",
    "str": "text",
}


class Strict(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A `__post_init__` may raise ValueError with a sentence for the author."""


def load_strict(document: Document, model: type[T]) -> T:
    data = _as_meant(document.data, model, ())
    try:
        return msgspec.convert(data, model)
    except msgspec.ValidationError:
        mistakes = islice(_mistakes(data, model, ()), MAX_MISTAKES)
        raise FormatError(problem_at(document, *mistake) for mistake in mistakes) from None


def problem_at(document: Document, path: KeyPath, message: str) -> Problem:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    prefix = f"{key.removeprefix('.')}: " if key else ""
    return Problem(document.name, document.line_of(path), prefix + message)


def _as_meant(data: Any, model: Any, place: tuple[str, ...]) -> Any:
    """`True` and `"1"` are read as text. Where only a boolean or that number fits, they are one."""
    if not _holds_such_text(data):
        return data
    model = _alternative_for(data, model)
    origin, arguments = get_origin(model), get_args(model)
    if isinstance(data, list):
        item_model = arguments[0] if origin in (list, tuple) else Any
        return [_as_meant(item, item_model, place) for item in data]
    if isinstance(data, dict):
        models = _key_types(model) if _is_struct(model) else {}
        other = arguments[1] if origin is dict else Any
        return {
            key: _as_meant(value, models.get(key, other), place_of(key, data, place))
            for key, value in data.items()
        }
    if model is Any:
        return WORDS[data] if data in WORDS and is_boolean_field(place) else data
    meant = _MEANINGS[data]
    return meant if not _fits(data, model) and _fits(meant, model) else data


def _holds_such_text(data: Any) -> bool:
    if isinstance(data, str):
        return data in _MEANINGS
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return any(map(_holds_such_text, inner))


def _fits(data: Any, model: Any) -> bool:
    try:
        msgspec.convert(data, model)
    except msgspec.ValidationError:
        return False
    return True


@cache
def _key_types(model: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(model)}


def _mistakes(data: Any, model: Any, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """msgspec stops at the first mistake and hides mapping keys, so descend to each one."""
    try:
        msgspec.convert(data, model)
    except msgspec.ValidationError as error:
        inner = list(_inner_mistakes(data, _alternative_for(data, model), path))
        yield from inner or [(path, _plain(str(error), data))]


def _inner_mistakes(data: Any, model: Any, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    origin, arguments = get_origin(model), get_args(model)
    if origin is Literal:
        yield path, f"`{data}` is not allowed. {suggest(data, map(str, arguments))}"
    elif origin in (list, tuple) and isinstance(data, list):
        for index, item in enumerate(data):
            yield from _mistakes(item, arguments[0], (*path, index))
    elif origin is dict and isinstance(data, dict):
        for key, value in data.items():
            yield from _mistakes(key, arguments[0], (*path, key))
            yield from _mistakes(value, arguments[1], (*path, key))
    elif _is_struct(model) and isinstance(data, dict):
        fields = {field.encode_name: field for field in msgspec.structs.fields(model)}
        for key, value in data.items():
            if key in fields:
                yield from _mistakes(value, fields[key].type, (*path, key))
            else:
                yield (*path, key), f"unknown key `{key}`. {suggest(key, fields)}"
        for key, field in fields.items():
            if field.required and key not in data:
                yield path, f"the key `{key}` is missing. Add it."


def _alternative_for(data: Any, model: Any) -> Any:
    """The member of a union that the author was writing."""
    if get_origin(model) is Annotated:
        return _alternative_for(data, get_args(model)[0])
    if get_origin(model) not in (Union, UnionType):
        return model
    for member in get_args(model):
        member = _alternative_for(data, member)
        origin = get_origin(member)
        if (
            (isinstance(data, dict) and (origin is dict or _is_struct(member)))
            or (isinstance(data, list) and origin in (list, tuple))
            or (isinstance(data, str) and origin is Literal)
        ):
            return member
    return model


def _is_struct(model: Any) -> bool:
    return isinstance(model, type) and issubclass(model, msgspec.Struct)


def _plain(message: str, data: Any) -> str:
    if wrong := re.match(r"Expected `([\w |]+)`, got `(\w+)`", message):
        wanted = [_PLAIN_WORDS.get(name, name) for name in wrong[1].split(" | ") if name != "null"]
        found = _PLAIN_WORDS.get(wrong[2], wrong[2])
        quote = "text" in wanted and isinstance(data, bool | int | float)
        advice = " Put it in quotes." if quote else ""
        return f"expected {' or '.join(wanted)}, found {found}.{advice}"
    return message.partition(" - at `")[0]
