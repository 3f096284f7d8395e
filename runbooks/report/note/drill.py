"""A drill's debrief, for the screen and for `export`. It is written from the events alone."""

import shlex
from collections.abc import Iterator

from runbooks.core.clock import format_age, format_time
from runbooks.core.wording import count, sentence
from runbooks.journal import events as e
from runbooks.journal.drills import PASS_PERCENT, Attempt, Exam
from runbooks.report import markdown
from runbooks.report.narration import Line

_MARKS = {"good": "✓ ", "bad": "✗ ", "heading": "## "}
_TOPICS = {
    "object": "The object",
    "stage": "The stage",
    "cause": "The cause",
    "decision": "The decision",
    "another": "Anything else",
}


def debrief(attempt: Attempt) -> list[Line]:
    alert = [Line("text", f"Alert: {attempt.began.alert}")] if attempt.began.alert else []
    answers = attempt.events(e.Quizzed)
    if not (score := attempt.score):
        left = Line("heading", "No score: it was left before its end, or is still being played")
        return [left, *alert, *(line for each in answers for line in _answer(each))]
    title = score.title or attempt.events(e.RunStarted)[0].title
    diagnosis = [each for each in answers if each.topic != "runbook"]
    questions = [each for each in answers if each.topic == "runbook"]
    work = [Line("text", each.reason) for each in attempt.events(e.RunEnded) if each.reason]
    is_incident = attempt.is_incident
    what = f"What happened: {sentence(title)}" if is_incident else sentence(title)
    repeat = [
        "fleetmedic",
        "train",
        score.scenario,
        "--seed",
        str(score.seed + attempt.began.number),
    ]
    sections = {
        f"Score: {_score(score)}": [*alert, Line("text", what)],
        "Your diagnosis": [line for each in diagnosis for line in _answer(each)],
        "The evidence that decided it": [
            *(Line("text", each) for each in score.evidence),
            *(Line("command", each) for each in score.commands),
        ],
        "Questions": [line for each in questions for line in _answer(each)],
        "Your work": work,
        "To remember": [Line("text", each) for each in score.lessons],
        "To play it again": [Line("command", shlex.join(repeat))] if is_incident else [],
    }
    return [x for name, lines in sections.items() if lines for x in (Line("heading", name), *lines)]


def exam_debrief(exam: Exam) -> list[Line]:
    """The result, a line for each incident, and then their debriefs."""
    seconds = sum(each.seconds for each in exam.scores)
    lines = [
        Line("heading", f"Exam: {exam.percent}%, {exam.result}"),
        Line(
            "text", f"You finished {len(exam.scores)} of {exam.began.of} in {format_age(seconds)}."
        ),
    ]
    for each in exam.attempts:
        score = each.score
        said = f"{score.points} of {score.out_of}. {score.title}" if score else "Left, so it is 0."
        is_passed = each.percent >= PASS_PERCENT
        lines.append(Line("good" if is_passed else "bad", f"Incident {each.began.number}: {said}"))
    for each in (x for x in exam.attempts if x.score):
        first, *rest = debrief(each)
        lines += [Line("heading", f"Incident {each.began.number}. {first.text}"), *rest]
    return lines


def drill_note(attempt: Attempt, *, short: bool = False) -> str:
    title = f"Drill {attempt.scenario or 'without a score'} (simulated)"
    lines = debrief(attempt)
    played = Line("text", f"Played: {format_time(attempt.time)}, by {attempt.records[0].login}.")
    if short:
        return "".join(f"{markdown.plain(each)}\n" for each in (title, lines[0].text, played.text))
    return as_markdown(title, [played, *lines])


def as_markdown(title: str, lines: list[Line]) -> str:
    def part(tone: str, text: str) -> str:
        if tone == "command":
            return markdown.block(text, "sh")
        return _MARKS.get(tone, "") + markdown.plain(text.strip())

    return markdown.document([f"# {markdown.plain(title)}", *(part(*each) for each in lines)])


def _score(score: e.DrillScored) -> str:
    time = f" in {format_age(score.seconds)}" if score.seconds else ""
    hints = f", after {count(score.hints, 'hint')}" if score.hints else ""
    return f"{score.points} of {score.out_of}{time}{hints}"


def _answer(quizzed: e.Quizzed) -> Iterator[Line]:
    marks = f" ({quizzed.points} of {quizzed.worth})" if quizzed.worth else ""
    if quizzed.points < 0:
        marks = f" (a false alarm, {quizzed.points})"
    name = f"{_TOPICS[quizzed.topic]}{marks}:" if quizzed.topic in _TOPICS else quizzed.question
    if quizzed.given == quizzed.answer:
        yield Line("good", f"{name} {sentence(quizzed.answer)}")
    else:
        yield Line("bad", f"{name} You said: {sentence(quizzed.given)}")
        yield from (Line("quiet", f"  {each}") for each in quizzed.why_not if each)
        yield Line("text", f"  The right answer: {sentence(quizzed.answer)}")
    if quizzed.why:
        yield Line("quiet", f"  {quizzed.why}")
