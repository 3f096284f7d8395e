"""Finds every expression, template, pattern and the like in a loaded file."""

from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec

from runbooks.core.strict import KeyPath
from runbooks.format.common import Written


class Text(NamedTuple):
    path: KeyPath
    language: str
    source: str


def texts_in(value: Any, path: KeyPath = (), hint: Any = None) -> Iterator[Text]:
    if isinstance(value, msgspec.Struct):
        for field in _fields(type(value)):
            yield from texts_in(getattr(value, field.name), (*path, field.encode_name), field.type)
    elif isinstance(value, str):
        if language := _language(hint):
            yield Text(path, language, value)
    elif isinstance(value, list):
        (item_hint,) = _arguments(hint, list) or (hint,)
        for index, item in enumerate(value):
            yield from texts_in(item, (*path, index), item_hint)
    elif isinstance(value, dict):
        key_hint, item_hint = _arguments(hint, dict) or (hint, hint)
        for key, item in value.items():
            yield from texts_in(key, (*path, key), key_hint)
            yield from texts_in(item, (*path, key), item_hint)


def free_text_keys(*models: type[msgspec.Struct]) -> set[str]:
    """The keys, at any depth, that take a template or any text at all."""
    keys, seen = set[str](), set[Any]()

    def visit(key: str, hint: Any) -> None:
        if hint is str or _language(hint) == "template":
            keys.add(key)
        if isinstance(hint, type) and issubclass(hint, msgspec.Struct) and hint not in seen:
            seen.add(hint)
            for field in _fields(hint):
                visit(field.encode_name, field.type)
        elif get_origin(hint) is not Annotated or get_args(hint)[0] is not str:
            for each in get_args(hint):
                visit(key, each)

    for model in models:
        visit("", model)
    return keys


_fields = cache(msgspec.structs.fields)


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


@cache
def _language(hint: Any) -> str:
    marks = (mark for member in _members(hint) for mark in getattr(member, "__metadata__", ()))
    return next((mark.language for mark in marks if isinstance(mark, Written)), "")


@cache
def _arguments(hint: Any, container: type) -> tuple[Any, ...]:
    for member in _members(hint):
        bare = get_args(member)[0] if get_origin(member) is Annotated else member
        if get_origin(bare) is container:
            return get_args(bare)
    return ()
