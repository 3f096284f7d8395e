"""The one reader of YAML and JSON files, as people really save them."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from kube.text.encoding import file_text
from kube.text.yaml_data import (
    MAX_DEPTH,
    TOO_DEEP,
    YamlError,
    build,
    key_lines,
    pasting_slip,
    plain_scalar,
)

MAX_BYTES = 4 * 1024 * 1024

_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[)')
_SPACE = re.compile(r"\s*")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


class DocumentError(Exception):
    """Reads `file:line: cause. Next step.`"""

    def __init__(self, name: str, line: int, problem: str) -> None:
        super().__init__(name, line, problem)
        self.name, self.line, self.problem = name, line, problem

    def __str__(self) -> str:
        return f"{self.name}:{self.line}: {self.problem}"


@dataclass(frozen=True)
class Document:
    """`warnings` are whole sentences, and name the file."""

    name: str
    text: str
    data: Any
    warnings: tuple[str, ...] = ()

    def line_of(self, path: Sequence[str | int]) -> int:
        """The line of the deepest key or list item that exists on that path."""
        prefixes = (tuple(path[:length]) for length in range(len(path), 0, -1))
        return next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), 1)

    @cached_property
    def _lines(self) -> dict[tuple[str | int, ...], int]:
        return key_lines(self.text)


def read_document(path: str | os.PathLike[str], *, aliases: bool = False) -> Document:
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        problem = f"cannot be read ({error.strerror}). Check the path and its permissions."
        raise DocumentError(name, 1, problem) from None
    _check_size(len(raw), name)
    warnings: list[str] = []
    document = parse_document(decode(raw, name, warnings), name, aliases=aliases)
    return replace(document, warnings=tuple(warnings))


def parse_document(text: str, name: str, *, aliases: bool = False) -> Document:
    """The single document in `text`. Its data is None if there is none."""
    _check_size(len(text), name)
    found = [each for each in parse_stream(text, name, aliases=aliases) if each[1] is not None]
    if len(found) > 1:
        problem = "a second document starts here. Keep one document in each file."
        raise DocumentError(name, found[1][0], problem)
    return Document(name, text, found[0][1] if found else None)


def parse_stream(text: str, name: str, *, aliases: bool = False) -> Iterator[tuple[int, Any]]:
    """The first line and data of each YAML document or JSON value. The caller limits the size."""
    values = _json_values(text, name)
    # Flow-style YAML starts like JSON, so only a whole first value decides.
    if first := next(values, None):
        yield first
        yield from values
    else:
        yield from _yaml_documents(text, name, aliases)


def decode(raw: bytes, name: str, warnings: list[str] | None = None) -> str:
    """Text with `\\n` line ends. If its encoding is a guess, `warnings` gets a sentence."""
    decoded = file_text(raw)
    if decoded is None:
        raise DocumentError(name, 1, "this is not text in a known encoding. Save it as UTF-8.")
    if decoded.assumed and warnings is not None:
        warnings.append(
            f"{name} is not UTF-8, and was read as {decoded.assumed}."
            " Letters outside ASCII may be wrong. Check them, and save it as UTF-8."
        )
    return decoded.text


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise DocumentError(name, 1, f"larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key appears twice")
    return mapping


_JSON = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_float=plain_scalar, parse_constant=str
)


def _json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Nothing, unless the text starts with a JSON value that no YAML syntax follows."""
    if not _JSON_START.match(text):
        return
    first = start = _after_space(text, 0)
    line = text.count("\n", 0, start) + 1
    while start < len(text):
        try:
            data, end = _JSON.raw_decode(text, start)
        except RecursionError:
            raise DocumentError(name, line, TOO_DEEP) from None
        except ValueError as error:
            if start == first:
                return
            problem = f"not valid JSON ({getattr(error, 'msg', error)}). Check that it is whole."
            raise DocumentError(name, getattr(error, "lineno", line), problem) from None
        if _nested_too_deep(data):
            raise DocumentError(name, line, TOO_DEEP)
        end = _after_space(text, end)
        if start == first and text.startswith(("#", "---", "...", ":"), end):
            return
        yield line, data
        line += text.count("\n", start, end)
        start = end


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _nested_too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _yaml_documents(text: str, name: str, aliases: bool) -> Iterator[tuple[int, Any]]:
    if control := _CONTROL.search(text):
        problem = f"holds the control character U+{ord(control[0]):04X}. Remove it."
        raise DocumentError(name, text.count("\n", 0, control.start()) + 1, problem)
    try:
        yield from build(text, aliases)
    except YamlError as refusal:
        line, problem = refusal.args
        raise DocumentError(name, line, _usual_slip(text, line) or problem) from None
    except yaml.MarkedYAMLError as error:
        lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [1]
        # Newer releases of libyaml have a limit of their own, which they can reach first.
        if "nesting depth" in str(error.problem):
            raise DocumentError(name, lines[0], TOO_DEEP) from None
        # A line that has lost its `: ` or `- ` is only noticed on the next one.
        for line in (*lines, max(1, lines[0] - 1)):
            if slip := _usual_slip(text, line):
                raise DocumentError(name, line, slip) from None
        problem = f"not valid YAML or JSON ({error.problem}). Check the indentation and the quotes."
        raise DocumentError(name, lines[0], problem) from None


def _usual_slip(text: str, line: int) -> str:
    """Name the mistakes that a parser describes badly, or that cannot be seen."""
    source = "".join(text.split("\n", line)[line - 1 : line])
    if re.match(r" *\t", source):
        return "this line is indented with a tab. Use spaces."
    if slip := pasting_slip(source):
        return slip
    if re.search(r"(?:^|[:,\[-]) {0,200}\{[{%]", re.sub(r"\"[^\"]*\"|'[^']*'", "", source)):
        return 'a value that starts with {{ needs quotes. Write "{{ ... }}".'
    return ""
