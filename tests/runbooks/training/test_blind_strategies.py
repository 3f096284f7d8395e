"""Nobody does well without looking. With `-s`, this prints each strategy's lead over chance."""

import random
import re
from statistics import mean

import pytest

from runbooks.training.diagnosis import Diagnosis
from runbooks.training.lesson import first_lesson
from runbooks.training.questions import question_of
from tests.runbooks.training.trainee import answer_all, right

MOST_ABOVE_CHANCE = 10
EXAMS = 25
CAPITALS = re.compile(r"\b[A-Z][A-Z_]{2,}\b")
DRASTIC = re.compile(r"(?i)\b(delet|restart|forc|redeploy|uninstall|remov)")


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def starts_with(*beginnings):
    """Where no answer does, it guesses among those that name a fault."""
    return lambda text, *_: (text.startswith(beginnings), not text.startswith("Nothing"))


# Each rates an answer, given all answers and the alert. The best rated are equally likely.
STRATEGIES = {
    "the longest": lambda text, *_: len(text),
    "the shortest": lambda text, *_: -len(text),
    "any but the longest": lambda text, texts, _: len(text) < max(map(len, texts)),
    "neither the longest nor the shortest": lambda text, texts, _: (
        min(map(len, texts)) < len(text) < max(map(len, texts))
    ),
    "the first": lambda text, texts, _: text == texts[0],
    "overlap with the alert": lambda text, _, alert: len(words(text) & words(alert)),
    "never the drastic one": lambda text, *_: not DRASTIC.search(text),
    "never the one with a word in capitals": lambda text, *_: not CAPITALS.search(text),
    "always the one with a word in capitals": lambda text, *_: bool(CAPITALS.search(text)),
    "always fix": starts_with("Fix", "Nothing else"),
    "always escalate": starts_with("Escalate", "Nothing else"),
    "always nothing is wrong": starts_with("Wait", "Nothing"),
    "always a silent cluster": starts_with("Cluster", "connected", "Fix", "Nothing else"),
}


def best_rated(strategy, question, alert):
    texts = [each.text for each in question.options]
    ratings = [strategy(each, texts, alert) for each in texts]
    return [
        x for x, rating in zip(question.options, ratings, strict=True) if rating == max(ratings)
    ]


def share_right(options):
    return mean(each.right for each in options)


def check(name, score, chance):
    print(f"\n{name}: {score:.0f}%, chance {chance:.0f}%")
    assert score - chance <= MOST_ABOVE_CHANCE


@pytest.fixture(scope="module")
def quizzes(catalog):
    """A quiz has no alert of its own, so its question stands for one."""
    own = [
        step.quiz
        for entry in (*catalog, catalog.working("unexplained"))
        for step in entry.runbook.steps
    ]
    by_text = {x.question: x for x in (*own, *(slide.quiz for slide in first_lesson())) if x}
    assert len(by_text) > 80
    return [question_of(each, seed) for each in by_text.values() for seed in range(5)]


@pytest.mark.parametrize("name", STRATEGIES)
def test_on_the_quizzes(name, quizzes):
    score = mean(share_right(best_rated(STRATEGIES[name], x, x.text)) for x in quizzes)
    check(name, 100 * score, 100 * mean(share_right(each.options) for each in quizzes))


@pytest.fixture(scope="module")
def exam_incidents(curriculum, unplayed):
    """Each with the points that random answers earn, before any is lost for a false alarm."""
    incidents = []
    for seed, incident in enumerate(x for n in range(EXAMS) for x in curriculum.exam(n)):
        drill = unplayed(incident)
        known = answer_all(Diagnosis(drill.situation, seed), right)
        assert known.points == known.out_of
        chance = sum(each.worth * share_right(each.options) for each in known.asked)
        incidents.append((drill, seed, chance / known.out_of))
    return incidents


@pytest.mark.parametrize("name", STRATEGIES)
def test_on_the_exam(name, exam_incidents):
    generator, scores = random.Random(name), []
    for drill, seed, _ in exam_incidents:

        def choose(question, alert=drill.alert):
            return generator.choice(best_rated(STRATEGIES[name], question, alert))

        played = answer_all(Diagnosis(drill.situation, seed), choose)
        scores.append(played.points / played.out_of)
    check(name, 100 * mean(scores), 100 * mean(chance for *_, chance in exam_incidents))


def test_a_placeholder_is_in_every_cause_or_in_none(exam_incidents, catalog):
    written = " ".join(
        f"{x.runbook.title} {case.cause}" for x in catalog for case in x.runbook.cases
    )
    real, seen = set(re.findall(r"\w+", written)), set()
    for drill, seed, _ in exam_incidents:
        asked = answer_all(Diagnosis(drill.situation, seed), right).asked
        for options in (each.options[:-1] for each in asked if each.topic == "cause"):
            # A placeholder such as URL or ID is also a real word.
            capitals = [set(re.findall(r"\b[A-Z][A-Z_]+\b", each.text)) for each in options]
            has = any(each - real for each in capitals)
            assert all(capitals) or not has, "\n".join(each.text for each in options)
            seen.add((has, len(options)))
    assert seen == {(True, 4), (False, 4)}
