"""A drill's own record. It tells of a trainee's answers, and of no incident."""

from runbooks.core.clock import format_time
from runbooks.core.wording import count, sentence
from runbooks.journal import events as e
from runbooks.journal.state import RunState
from runbooks.report import markdown as md


def drill_note(run: RunState, *, short: bool = False) -> str:
    score = next(reversed(run.events(e.DrillScored)), None)
    title = md.plain(f"Drill {run.started.scenario} (simulated)")
    facts = {
        "Score": f"{score.points} of {score.out_of}." if score else "None, as it was not finished.",
        "Played": md.plain(f"{format_time(run.records[0].time)}, by {run.records[0].login}."),
        "To play it again": md.code(run.ended.next) if run.ended and run.ended.next else "",
    }
    rows = [(label, text) for label, text in facts.items() if text]
    if short:
        return "\n".join([title, *(f"{label}: {text}" for label, text in rows)]) + "\n"
    answers = md.bullets(map(_answer, run.events(e.Quizzed)))
    top = md.bullets(f"**{label}:** {text}" for label, text in rows)
    return md.document([f"# {title}", top, answers and "## Answers", answers])


def _answer(quiz: e.Quizzed) -> str:
    hints = f" after {count(quiz.hints, 'hint')}" if quiz.hints else ""
    lines = [f"Answered{hints}: {sentence(quiz.given)}"]
    is_right = quiz.given == quiz.answer
    lines.append("That is right." if is_right else f"The right answer: {sentence(quiz.answer)}")
    return (
        f"{md.plain(quiz.question)}\n{md.bullets(map(md.plain, filter(None, [*lines, quiz.why])))}"
    )
