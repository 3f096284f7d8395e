"""Checks names against what the scenarios hold, since a misspelt one would read as healthy.

A name that no scenario holds is an error if it cannot exist, or is a slip away from one that does.
Otherwise it is a warning: it may be right, but no test shows that.
"""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from runbooks.authoring.shapes import Samples, Shape
from runbooks.core.errors import suggest
from runbooks.core.paths import Having, Segment
from runbooks.core.strict import KeyPath


class Doubt(NamedTuple):
    path: KeyPath
    message: str
    is_error: bool


class Speller:
    """A shape of None is one that is not known, and nothing below it is doubted."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.doubts: list[Doubt] = []

    def resource(self, resource: str, at: KeyPath) -> Shape | None:
        known = self.samples.resources
        if resource in known:
            return known[resource]
        plural, _, group = resource.partition(".")
        in_full = [each for each in known if not group and each.partition(".")[0] == plural]
        same_group = {x.partition(".")[0]: x for x in known if x.partition(".")[2] == group}
        same_plural = {x.partition(".")[2]: x for x in known if x.partition(".")[0] == plural}
        slip = same_group.get(_slip(plural, same_group)) or same_plural.get(
            _slip(group, same_plural)
        )
        self._doubt(at, f"the resource `{resource}`", min(in_full, default=slip or ""))
        return None

    def follow(self, shape: Shape | None, path: Iterable[Segment], at: KeyPath) -> Shape | None:
        for segment in path:
            if isinstance(segment, str):
                shape = self.key(shape, segment, at)
            else:
                shape = shape and shape.item
                if isinstance(segment, Having):
                    self.key(shape, segment.key, at)
        return shape

    def key(self, shape: Shape | None, key: str, at: KeyPath) -> Shape | None:
        if shape is None:
            return None
        if key in shape.keys:
            return shape.keys[key]
        if shape.item and not shape.keys:
            advice = "Take an item first: `[0]`, or `[]` in a field path."
            self.doubts.append(Doubt(at, f"`{key}` is read from a list. {advice}", True))
        elif shape.closed:
            self.doubts.append(
                Doubt(at, f"there is no `{key}` here. {suggest(key, shape.keys)}", True)
            )
        else:
            self._doubt(at, f"a field `{key}` there", _slip(key, shape.keys))
        return None

    def condition(self, shape: Shape | None, kinds: list[str], at: KeyPath) -> Shape | None:
        entry = self.follow(shape, ("status", "conditions", 0), at)
        known = entry.keys["type"].texts if entry and "type" in entry.keys else None
        for kind in kinds:
            if known is not None and kind not in known:
                self._doubt(at, f"a condition `{kind}` there", _slip(kind, known))
        return entry

    def _doubt(self, at: KeyPath, what: str, slip: str) -> None:
        if slip:
            advice = f"Did you mean `{slip}`? If not, add it to a scenario."
        else:
            advice = "A misspelling would go unnoticed. Add it to a scenario."
        self.doubts.append(Doubt(at, f"no scenario holds {what}. {advice}", bool(slip)))


def _slip(word: str, known: Collection[str]) -> str:
    """The known word that differs by its case, or by a letter or two."""
    lowered = {each.lower(): each for each in known if abs(len(each) - len(word)) <= 2}
    cutoff = max(0.75, 1 - 2 / (len(word) or 1))
    close = get_close_matches(word.lower(), lowered, n=1, cutoff=cutoff)
    return lowered[close[0]] if close else ""
