"""Finds texts that say the same about different objects."""

import re
from collections.abc import Iterable

from runbooks.core.model import Target
from runbooks.core.wording import listing

_WORD = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_PATH = re.compile(r"(?<!\S)[\w.-]+/[\w.-]*\w(?![\w/])")


def without_names(text: str, target: Target) -> str:
    """Equal for two targets if their texts differ only in each one's own names."""
    roles = {
        target.namespace: "\0namespace",
        target.cluster: "\0cluster",
        target.display_name: "\0display name",
        target.name: "\0name",
    }
    return _WORD.sub(lambda word: roles.get(word[0], word[0]), text)


def merged(texts: Iterable[str], most: int = 3) -> list[str]:
    """Texts that differ only in their first `namespace/name` become one, which lists those."""
    groups: dict[tuple[str, str], list[str]] = {}
    for text in dict.fromkeys(texts):
        if path := _PATH.search(text):
            groups.setdefault((text[: path.start()], text[path.end() :]), []).append(path[0])
        else:
            groups[text, "\0"] = []
    return [
        before + listing(paths, most) + after if paths else before
        for (before, after), paths in groups.items()
    ]
