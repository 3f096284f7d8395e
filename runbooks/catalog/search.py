"""Ranks runbooks by a few words, or by a pasted error or log."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from math import log

from kube.text.redaction import redact_text
from runbooks.catalog import Catalog, Entry
from runbooks.core.errors import Unknown
from runbooks.language import patterns
from runbooks.probes.logs import unescape

MAX_TEXT = 16 * 1024 * 1024
# More than this is pasted text, in which a stray word means nothing.
MAX_QUERY_WORDS = 12
MAX_LINE = 240

_WORD = re.compile(r"[^\W_]{2,}")
_TYPESET = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2011", "''\"\"-", "\xad\u200b\u200c\u200d\u2060\ufeff"
)
# With the plain spaces beside them: a non-breaking one is also added to keep a gap open.
_ODD_SPACES = re.compile(r" ?[\xa0\u2000-\u200a\u202f\u3000][ \xa0]*")
_COMMON = frozenset(["an", "and", "are", "for", "in", "is", "it", "my", "of", "on", "the", "to"])


@dataclass(frozen=True)
class Hit:
    """`line` is the line that matched a symptom, or is empty if only words did."""

    entry: Entry
    score: float
    line: str = ""


def search(catalog: Catalog, text: str) -> list[Hit]:
    """Best first. Any symptom outranks any words, and one that few runbooks share counts more."""
    text = "\n".join(map(unescape, _as_printed(text[-MAX_TEXT:]).splitlines()))
    entries = list(catalog)
    matches = [_symptoms(entry, text) for entry in entries]
    sharing = Counter(line for found in matches for line in {line for line, _ in found})
    words = _words(text[:2000])
    word_scores = _word_scores(entries, words)
    hits = []
    for entry, found, word_score in zip(entries, matches, word_scores, strict=True):
        if found:
            score = sum(100 + min(len(part), 80) + 100 / sharing[line] for line, part in found)
            line, part = max(found, key=lambda each: len(each[1]))
            hits.append(Hit(entry, score + word_score / 10, _excerpt(line, part)))
        elif word_score and len(words) <= MAX_QUERY_WORDS:
            hits.append(Hit(entry, min(word_score, 99)))
    return sorted(hits, key=lambda hit: -hit.score)


def _as_printed(text: str) -> str:
    """Undo what chats, web pages and word processors do to spaces and quotes."""
    return _ODD_SPACES.sub(" ", text.translate(_TYPESET))


def _symptoms(entry: Entry, text: str) -> list[tuple[str, str]]:
    """The line and the matching part, for each symptom that is in the text."""
    found = []
    for pattern in entry.runbook.symptoms:
        with suppress(Unknown):
            if match := patterns.search(f"(?im){pattern}", text):
                found.append((_whole_lines(text, *match.span()), match[0]))
    return found


def _whole_lines(text: str, start: int, end: int) -> str:
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    return text[first:] if last < 0 else text[first:last]


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in _COMMON]


def _word_scores(entries: list[Entry], words: list[str]) -> list[float]:
    """A rare word counts more than a common one, and a title more than the rest."""
    stems = {word.removesuffix("s") if len(word) > 3 else word for word in words}
    weights = [{stem: _weight(entry, stem) for stem in stems} for entry in entries]
    having = Counter(stem for each in weights for stem, weight in each.items() if weight)
    return [
        sum(w * log(1 + len(entries) / having[stem]) for stem, w in each.items() if w)
        if 2 * sum(map(bool, each.values())) >= len(stems)
        else 0
        for each in weights
    ]


def _weight(entry: Entry, stem: str) -> int:
    runbook = entry.runbook
    body = " ".join([runbook.summary, runbook.cure, *runbook.symptoms])
    places = ((3, f"{runbook.id} {runbook.title}"), (1, body))
    return next((weight for weight, text in places if re.search(rf"\b{stem}", text.lower())), 0)


def _excerpt(line: str, part: str) -> str:
    """Redacted before it is cut, since a cut could part a secret from the words that mark it."""
    line = " ".join(redact_text(line).split())
    start = max(min(line.find(part[:30]) - MAX_LINE // 4, len(line) - MAX_LINE), 0)
    end = start + MAX_LINE
    before, after = "..." if start else "", "..." if end < len(line) else ""
    return before + line[start:end] + after
