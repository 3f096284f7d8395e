"""Ranks runbooks by a few words, or by a pasted error or log."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import log
from typing import NamedTuple

from kube.text.redaction import redact_text
from runbooks.catalog import UNEXPLAINED, Catalog, Entry
from runbooks.core.errors import Unknown
from runbooks.format.cases import Case
from runbooks.format.runbook import Runbook
from runbooks.language import patterns
from runbooks.language.cases import CaseIndex, find, find_anywhere
from runbooks.probes.logs import unescape

MAX_TEXT = 16 * 1024 * 1024
# More than this is pasted text, in which a stray word means nothing.
MAX_QUERY_WORDS = 12
MAX_LINE = 240
# Up to this length, a text is one message. In a longer one, each line is.
MAX_MESSAGE = 4000
CASE_BONUS = 100

_WORD = re.compile(r"[^\W_]{2,}")
_TYPESET = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2011", "''\"\"-", "\xad\u200b\u200c\u200d\u2060\ufeff"
)
# With the plain spaces beside them: a non-breaking one is also added to keep a gap open.
_ODD_SPACES = re.compile(r" ?[\xa0\u2000-\u200a\u202f\u3000][ \xa0]*")
_TIMES_AND_IDS = re.compile(r"\d[\d:.TZ-]{5,}|[0-9a-f-]{12,}")
_COMMON = frozenset(["an", "and", "are", "for", "in", "is", "it", "my", "of", "on", "the", "to"])


@dataclass(frozen=True)
class Hit:
    """`line` is the line that matched a case or a symptom, or is empty if only words did.

    `match` holds the groups of the case's pattern, taken from the redacted text.
    """

    entry: Entry
    score: float
    line: str = ""
    case: Case | None = None
    match: dict[str, str] = field(default_factory=dict)


class _Sign(NamedTuple):
    line: str
    part: str
    case: Case | None = None


def search(catalog: Catalog, text: str) -> list[Hit]:
    """Best first. A case or a symptom outranks any words."""
    text = "\n".join(map(unescape, _unrepeated(_as_printed(text[-MAX_TEXT:]).splitlines())))
    entries, words = list(catalog), _words(text[:2000])
    # It has cases only where a team has added some.
    entries += [x for x in catalog.with_fallback if x.runbook.id == UNEXPLAINED and x.runbook.cases]
    recognised = {hit.entry.runbook.id: hit for hit in recognise(catalog, entries, text)}
    hits = []
    for entry, word_score in zip(entries, _word_scores(entries, words), strict=True):
        if hit := recognised.get(entry.runbook.id):
            hits.append(replace(hit, score=hit.score + word_score / 1000))
        elif word_score and len(words) <= MAX_QUERY_WORDS:
            hits.append(Hit(entry, min(word_score, 99)))
    return sorted(hits, key=lambda hit: -hit.score)


def recognise(catalog: Catalog, entries: Sequence[Entry], text: str) -> list[Hit]:
    """Best first. A long match counts more, and so does a line that few runbooks share."""
    cases = catalog.library.cases
    signs = [[*_case(cases, each.runbook, text), *_symptoms(each, text)] for each in entries]
    sharing = Counter(line for found in signs for line in {each.line for each in found})
    hits = []
    for entry, found in zip(entries, signs, strict=True):
        if not found:
            continue
        score = sum(100 + min(len(each.part), 80) + 100 / sharing[each.line] for each in found)
        line, part, case = max(found, key=lambda each: (bool(each.case), len(each.part)))
        shown = case and find(case, redact_text(line))
        groups = {key: value for key, value in shown.groupdict().items() if value} if shown else {}
        bonus = CASE_BONUS * _weight_of(case, line, entry.runbook) if case else 0
        hits.append(Hit(entry, score + bonus, _excerpt(line, part), case, groups))
    # A harmless line must not push aside a fault in another line of the same log.
    faults = {hit.line for hit in hits if not hit.entry.runbook.only_notices}
    hits = [
        replace(hit, score=100) if hit.entry.runbook.only_notices and faults - {hit.line} else hit
        for hit in hits
    ]
    return sorted(hits, key=lambda hit: -hit.score)


def _case(cases: CaseIndex, runbook: Runbook, text: str) -> list[_Sign]:
    """The one that triage would name. If that depends on the cluster, the first that may be it."""
    signs = []
    for case in runbook.cases:
        with suppress(Unknown):
            if match := find_anywhere(case, text):
                line = _whole_lines(text, *match.span())
                if case in cases.candidates(runbook.id, text if len(text) <= MAX_MESSAGE else line):
                    signs.append(_Sign(line, match[0], case))
    return sorted(signs, key=lambda each: not (each.case and each.case.by_text_alone))[:1]


def _weight_of(case: Case, line: str, runbook: Runbook) -> float:
    """Git, Helm and agents all say "timeout". A second pattern, or the other words, tell which."""
    words = set(_words(line[:MAX_MESSAGE]))
    examples = (set(_words(each)) for case in runbook.cases for each in case.examples)
    likeness = max(len(words & each) / max(len(words | each), 1) for each in examples)
    # A team knows its own errors best, and triage too names its case first.
    return 1 + bool(case.and_matches) + 3 * likeness + 4 * case.is_added


def _unrepeated(lines: list[str]) -> Iterable[str]:
    """A log says the same few things at many times. Each pattern then reads far less."""
    return {_TIMES_AND_IDS.sub("", line): line for line in lines}.values()


def _as_printed(text: str) -> str:
    """Undo what chats, web pages and word processors do to spaces and quotes."""
    return _ODD_SPACES.sub(" ", text.translate(_TYPESET))


def _symptoms(entry: Entry, text: str) -> list[_Sign]:
    found = []
    for pattern in entry.runbook.symptoms:
        with suppress(Unknown):
            if match := patterns.search(f"(?im){pattern}", text):
                found.append(_Sign(_whole_lines(text, *match.span()), match[0]))
    return found


def _whole_lines(text: str, start: int, end: int) -> str:
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    return text[first:] if last < 0 else text[first:last]


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in _COMMON]


def _word_scores(entries: list[Entry], words: list[str]) -> list[float]:
    """A rare word counts more than a common one, and a title more than the rest."""
    stems = {word.removesuffix("s") if len(word) > 3 else word for word in words}
    weights = [_weights(entry.runbook, stems) for entry in entries]
    having = Counter(stem for each in weights for stem, weight in each.items() if weight)
    return [
        sum(w * log(1 + len(entries) / having[stem]) for stem, w in each.items() if w)
        if 2 * sum(map(bool, each.values())) >= len(stems)
        else 0
        for each in weights
    ]


def _weights(runbook: Runbook, stems: set[str]) -> dict[str, int]:
    examples = (example for case in runbook.cases for example in case.examples)
    ids = (case.id for case in runbook.cases)
    body = " ".join([runbook.summary, runbook.cure, *runbook.symptoms, *examples, *ids]).lower()
    title = " ".join([runbook.id, runbook.title, *runbook.tags]).lower()
    return {x: 3 if _starts_a_word(x, title) else int(_starts_a_word(x, body)) for x in stems}


def _starts_a_word(stem: str, text: str) -> bool:
    # A pattern that starts with a boundary is tried at every letter, so it starts with the stem.
    return stem in text and bool(re.search(rf"{stem}(?<!\w{stem})", text))


def _excerpt(line: str, part: str) -> str:
    """Redacted before it is cut, since a cut could part a secret from the words that mark it."""
    line = " ".join(redact_text(line).split())
    start = max(min(line.find(part[:30]) - MAX_LINE // 4, len(line) - MAX_LINE), 0)
    end = start + MAX_LINE
    before, after = "..." if start else "", "..." if end < len(line) else ""
    return before + line[start:end] + after
