"""`train --report`: what a lead wants to know about a trainee."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from msgspec import Struct

from runbooks.core.clock import format_age, format_time
from runbooks.core.model import Stage
from runbooks.core.wording import count
from runbooks.journal import events as e
from runbooks.journal.drills import PASS_PERCENT, Attempt
from runbooks.report import markdown
from runbooks.training.curriculum import first_drills
from runbooks.training.record import TrainingRecord


class ExamResult(Struct, frozen=True):
    started: str
    percent: int
    result: str
    finished: int
    incidents: int
    seconds: int
    seed: int


class DrillResult(Struct, frozen=True):
    """`by_name` is true if the trainee chose it by its name at the first attempt."""

    drill: str
    first_played: str
    first_percent: int
    first_seconds: int
    by_name: bool
    attempts: int
    last_played: str
    last_percent: int


class StageResult(Struct, frozen=True):
    stage: Stage
    points: int
    out_of: int
    percent: int
    weak: bool


class Progress(Struct, frozen=True):
    """These are the keys of `-o json`. `drills_left` were left before their diagnosis."""

    trainee: str
    lesson: str | None
    first_drills_passed: int
    first_drills: int
    drills_left: int
    exams: list[ExamResult]
    drills: list[DrillResult]
    stages: list[StageResult]
    missed_questions: list[str]


class Section(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: list[Sequence[str]]


def progress_of(trainee: str, record: TrainingRecord) -> Progress:
    by_drill: dict[str, list[Attempt]] = defaultdict(list)
    for each in record.drills:
        by_drill[each.scenario].append(each)
    unscored = (each.began.way for each in record.attempts if not each.score)
    return Progress(
        trainee,
        format_time(record.lesson.time) if record.lesson else None,
        sum(map(record.has_passed, first_drills())),
        len(first_drills()),
        sum(each not in ("lesson", "review", "exam") for each in unscored),
        [
            ExamResult(
                format_time(x.attempts[0].time),
                x.percent,
                x.result,
                len(x.scores),
                x.began.of,
                sum(each.seconds for each in x.scores),
                x.began.seed,
            )
            for x in record.exams
        ],
        [_drill(each) for each in by_drill.values()],
        list(_stages([each[0] for each in by_drill.values() if each[0].began.way != "by-name"])),
        [text for text, is_right in record.known.items() if not is_right],
    )


def summary(progress: Progress) -> list[str]:
    graded = [each for each in progress.exams if not each.result.startswith("repeat")]
    exams = [f"{each.percent}%, {each.result}, on {each.started[:10]}" for each in graded]
    weak = ", ".join(each.stage for each in progress.stages if each.weak)
    untried = ", ".join(x for x in get_args(Stage) if x not in {y.stage for y in progress.stages})
    lines = [
        f"First exam: {exams[0] if exams else 'not taken'}.",
        f"Latest exam: {exams[-1]}." if exams[1:] else "",
        f"Lesson: {f'done on {progress.lesson[:10]}' if progress.lesson else 'not done'}.",
        f"First drills: {progress.first_drills_passed} of {progress.first_drills} passed.",
        f"Weak stages: {weak or 'none of those tried'}." if progress.stages else "",
        untried and f"Stages not tried: {untried}.",
        f"Left before the diagnosis: {count(progress.drills_left, 'drill')}."
        * bool(progress.drills_left),
    ]
    return list(filter(None, lines))


def sections(progress: Progress) -> list[Section]:
    exams: list[Sequence[str]] = [
        (
            _day(x.started),
            f"{x.percent}%",
            x.result,
            f"{x.finished} of {x.incidents}",
            _time(x.seconds),
        )
        for x in progress.exams
    ]
    stages: list[Sequence[str]] = [
        (x.stage, f"{x.points} of {x.out_of}", f"{x.percent}%" + " (weak)" * x.weak)
        for x in progress.stages
    ]
    drills: list[Sequence[str]] = [
        (
            x.drill,
            x.first_played[:10],
            f"{x.first_percent}%" + " (by name)" * x.by_name,
            _time(x.first_seconds),
            str(x.attempts),
            f"{x.last_percent}%",
        )
        for x in progress.drills
    ]
    found = [
        Section("Exams", ("Started (UTC)", "Score", "Result", "Finished", "Time"), exams),
        Section("Stages, at the first attempt", ("Stage", "Points", "Score"), stages),
        Section("Drills", ("Drill", "Date", "First", "Time", "Attempts", "Last"), drills),
        Section("Missed questions", ("Question",), [(x,) for x in progress.missed_questions]),
    ]
    return [each for each in found if each.rows]


def progress_markdown(progress: Progress) -> str:
    parts = [
        f"# Training of {markdown.text(progress.trainee)}",
        markdown.bullets(summary(progress)),
    ]
    for title, columns, rows in sections(progress):
        cells = ([markdown.text(cell) for cell in row] for row in rows)
        parts += [f"## {title}", markdown.table(columns, cells)]
    return markdown.document(parts)


def _drill(attempts: list[Attempt]) -> DrillResult:
    first, last = attempts[0], attempts[-1]
    return DrillResult(
        first.scenario,
        format_time(first.time),
        first.percent,
        first.score.seconds if first.score else 0,
        first.began.way == "by-name",
        len(attempts),
        format_time(last.time),
        last.percent,
    )


def _stages(first_attempts: list[Attempt]) -> Iterator[StageResult]:
    points, out_of = Counter[Stage | None](), Counter[Stage | None]()
    for attempt in first_attempts:
        points.update(_points_by_stage(attempt))
        for each in attempt.events(e.Quizzed):
            out_of[each.stage] += each.worth
    for stage in filter(out_of.get, get_args(Stage)):
        percent = 100 * points[stage] // out_of[stage]
        yield StageResult(stage, points[stage], out_of[stage], percent, percent < PASS_PERCENT)


def _points_by_stage(attempt: Attempt) -> Counter[Stage | None]:
    """They add up to the debrief's score. Hints and false alarms count against the first fault."""
    points = Counter[Stage | None]()
    for each in attempt.events(e.Quizzed):
        points[each.stage] += max(each.points, 0)
    lost = max(points.total() - attempt.score.points, 0) if attempt.score else 0
    for stage, earned in points.items():
        points[stage] -= min(earned, lost)
        lost -= min(earned, lost)
    return points


def _day(time: str) -> str:
    return time[:16].replace("T", " ")


def _time(seconds: int) -> str:
    return format_age(seconds) if seconds else "-"
