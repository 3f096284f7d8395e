"""The first question of a drill: what is behind this page?"""

import random

from runbooks.catalog import Catalog
from runbooks.core.wording import sentence
from runbooks.format.cases import Case
from runbooks.format.runbook import Runbook
from runbooks.report.pages.placeholders import Placeholders
from runbooks.training.questions import QuizOption, QuizQuestion
from runbooks.triage import Report, Row

HEALTHY = "Nothing is broken"
CANDIDATES = 4
WORTH = 4

# For a scenario without hints of its own.
_GENERAL_HINTS = [
    "Follow the commit: GitRepo, Bundle, BundleDeployment, Cluster. Where does it stop?",
    "Read the conditions of what is not ready, then the log of the controller that writes them.",
]


def cause_question(
    report: Report, row: Row | None, catalog: Catalog, seed: int, hints: list[str]
) -> QuizQuestion:
    """`row` is the true cause, or None on a healthy installation."""
    generator = random.Random(f"{seed} cause")
    rivals = _rivals(report, row, catalog, generator)
    cause = row and row.findings[0].cause
    options = []
    for rival in rivals[:CANDIDATES]:
        # Either every answer names a case or none does, so that its form gives nothing away.
        case = generator.choice(rival.cases) if cause and rival.cases else None
        options.append(QuizOption(_answer(rival, case, catalog), _why_not(rival, case, row)))
    if row:
        case = next((each for each in row.runbook.cases if cause and each.id == cause.id), None)
        right = QuizOption(_answer(row.runbook, case, catalog), _why(row), right=True)
        options = [*options[: CANDIDATES - 1], right]
    generator.shuffle(options)
    if row:
        options.append(QuizOption(HEALTHY, f"{row.findings[0].target} has a problem."))
    else:
        why = "No runbook finds a fault here. Say what you looked at, and change nothing."
        options.append(QuizOption(HEALTHY, why, right=True))
    return QuizQuestion("What is the cause?", options, WORTH, clues=hints or _GENERAL_HINTS)


def _rivals(
    report: Report, row: Row | None, catalog: Catalog, generator: random.Random
) -> list[Runbook]:
    """Look-alikes first. What is present as a cause, or was not ruled out, is no wrong answer."""
    open_ = {each.runbook.id for each in report.rows} | {each.runbook for each in report.unchecked}
    open_ |= {name for each in report.rows for found in each.findings for name in found.could_be}
    rivals = [entry.runbook for entry in catalog if entry.runbook.id not in open_]
    generator.shuffle(rivals)
    if row:
        true = row.runbook
        rivals.sort(key=lambda each: (not _sign(each, true), each.target != true.target))
    return rivals


def _answer(runbook: Runbook, case: Case | None, catalog: Catalog) -> str:
    if not case:
        return runbook.title
    return f"{runbook.title}. {Placeholders(runbook, catalog.shared.probes).text(case.cause)}"


def _why(row: Row) -> str:
    return " ".join([f"{row.findings[0].target}:", *map(sentence, row.findings[0].statements)])


def _why_not(rival: Runbook, case: Case | None, row: Row | None) -> str:
    if row and any(rival.id in each.explains for each in row.findings):
        return "That is present, but as a symptom. It will stay until its cause is fixed."
    if sign := row and _sign(rival, row.runbook):
        return f"It is similar, but is not found here. Suspect it if you see this: {sentence(sign)}"
    if case and case.examples:
        return f"That is not found here. It would show a message like this: {case.examples[0]}"
    return f"That is not found here. About that incident: {rival.summary.strip()}"


def _sign(rival: Runbook, true: Runbook) -> str:
    return next((each.sign for each in true.look_alikes if each.runbook == rival.id), "")
