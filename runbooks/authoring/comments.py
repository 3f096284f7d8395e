"""Finds text that YAML has cut at a `#`, as in `Ask in #fleet-oncall`."""

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

from kube.text.documents import Document
from runbooks.catalog.written import free_text_keys
from runbooks.core.errors import Problem
from runbooks.format.extension import Extension
from runbooks.format.runbook import Runbook, SharedFile

_HASH_WORD = re.compile(r"[ \t]+(#[^\s#]\S{0,40})")
# The last are those of a scenario.
_TEXT_KEYS = free_text_keys(Runbook, Extension, SharedFile) | {
    "page",
    "symptom",
    "because",
    "hints",
}


def cut_texts(document: Document) -> Iterator[Problem]:
    """A comment that is meant as one has a space after its `#`."""
    if not _HASH_WORD.search(document.text):
        return
    lines = document.text.splitlines()
    with suppress(yaml.YAMLError):
        for key, node in _values(yaml.compose(document.text, yaml.BaseLoader), ""):
            end = node.end_mark
            found = _HASH_WORD.match("".join(lines[end.line : end.line + 1]), end.column)
            if found and not node.style and (key in _TEXT_KEYS or " " in node.value):
                yield Problem(
                    document.name,
                    end.line + 1,
                    f"the text of `{key}` ends before `{found[1]}`, where YAML starts a comment."
                    " Put the text in quotes. If it is a comment, put a space after the #.",
                )


def _values(node: yaml.Node | None, key: str) -> Iterator[tuple[str, yaml.ScalarNode]]:
    """Each with the nearest key above it."""
    if isinstance(node, yaml.ScalarNode):
        yield key, node
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _values(item, key)
    elif isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            yield from _values(value, name.value)
