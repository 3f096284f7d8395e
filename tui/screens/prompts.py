"""How each of the engine's requests is put to the engineer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen

from runbooks.core.clock import format_age
from runbooks.core.wording import count
from runbooks.engine import frontend as f
from runbooks.engine.frontend import Answer, Move
from runbooks.journal.events import Outcome, Previewed, Verified
from runbooks.journal.naming import short_names, targets_of
from runbooks.journal.state import RunState
from runbooks.report.digest import findings
from runbooks.report.narration import CHECK_WORDS, Line, Tone
from tui.dialogs import Ask, Confirm, Menu
from tui.header import Header
from tui.screens.review import ReviewScreen
from tui.widgets.bars import Hints
from tui.widgets.prose import Prose
from tui.widgets.table import Item
from tui.widgets.toned import printable

BAR_WIDTH = 24
# One for each digit. More get a menu with a filter.
MAX_OPTIONS = 9

_AROUND = frozenset({Move.BACK, Move.AGAIN})
_ALL = _AROUND | {Move.SKIP, Move.DECLINE}
_SEEN: dict[str, Tone] = {"present": "good", "absent": "quiet", "unknown": "warning"}


@dataclass(frozen=True)
class Prompt:
    """`enter` opens `dialog`, whose result `to_answer` reads, or without one continues.

    `label` says what `enter` does, and is empty if it does nothing. `moves` are those on offer.
    `options` are listed under the lines, and `to_answer` reads the one that is picked. With
    `opens`, the dialog is there from the start.
    """

    title: str
    lines: list[Line]
    label: str = ""
    moves: frozenset[Move] = frozenset()
    dialog: Callable[[], Screen[Any]] | None = None
    to_answer: Callable[[Any], Answer] = lambda answer: answer
    manual: bool = False
    options: tuple[Item, ...] = ()
    opens: bool = False


class PromptBox(Vertical):
    """The box under a run that says what is going on, and which keys answer it."""

    def __init__(self) -> None:
        super().__init__()
        self._prose, self._keys = Prose(), Hints()

    def compose(self) -> ComposeResult:
        yield from (self._prose, self._keys)

    def show(self, prompt: Prompt, cursor: int, keys: list[tuple[str, str]]) -> None:
        self.border_title = Content(printable(prompt.title))
        lines = prompt.lines + [
            Line("heading", f"> {i + 1}. {each.cells[0]}")
            if i == cursor
            else Line("text", f"  {i + 1}. {each.cells[0]}")
            for i, each in enumerate(prompt.options)
        ]
        if lines != self._prose.lines:
            self._prose.show(lines, top=cursor and len(prompt.lines) + cursor - 1)
        self._keys.keys = keys


WORKING = Prompt("Working", [Line("quiet", "Reading from the cluster…")])
ANOTHER_MANUAL_STEP = Prompt(
    "Another manual step",
    [Line("warning", "The run is not finished. Read the new step above.")],
    "next",
)
STOPPING = Prompt("Stopping", [Line("warning", "Waiting for the result of the last change.")])


def prompt_for(request: f.Request, state: RunState, header: Header) -> Prompt:
    prompt = _prompt(request, state, header)
    verified = [each.result for each in state.events(Verified)[-1:]] == ["seen"]
    if verified and not state.ended and not state.undoing and state.outcome() is Outcome.APPLIED:
        # A green line is easily taken for the end.
        unfinished = Line("warning", "The run is not finished. If you leave, it is not resolved.")
        return replace(prompt, lines=[unfinished, *prompt.lines])
    return prompt


def _prompt(request: f.Request, state: RunState, header: Header) -> Prompt:
    match request:
        case f.Proceed():
            return _proceed(request, state)
        case f.Review(preview=preview):
            text = (
                f"{count(preview.changes, 'change')} to review. Nothing changes until you confirm."
            )
            lines = [Line("text", text)]
            return Prompt(
                "Ready",
                lines,
                "review",
                _ALL,
                lambda: ReviewScreen(preview, header, request, targets_of(state), findings(state)),
            )
        case f.Question():
            return _question(request)
        case f.Choice(options=options):
            items = [Item(each.goto, (each.label,), each.goto) for each in options]
            if state.started.mode == "read-only":
                items.append(Item("", ("Show all options, one after another",), ""))
            return _menu("Choose what to do", items)
        case f.ManualStep(checked=checked):
            check = "The result is then checked." if checked else "The result cannot be checked."
            lines = [Line("text", f"Do this outside fleetmedic, then press d. {check}")]
            if state.simulated:
                lines.append(Line("quiet", "In a simulation, d also does the step for you."))
            return Prompt("Manual step", lines, "", _ALL, manual=True)
        case f.Acknowledge(name=name, risk=risk, late=late):
            return _typed(f"Accept this {'new ' if late else ''}risk?", risk, name, "accept it")
        case f.Vouch(name=name):
            doubt = (
                f"Could not check that context {request.context} ({request.server}) is the Fleet"
                f" Cluster {name}. If it is not, the fix changes the wrong cluster."
            )
            return _typed("Is this the right cluster?", doubt, name, "confirm it")
        case f.Follow():
            lines = [Line("text", f"{request.runbook}: {request.title}")]
            return Prompt("Next runbook", lines, "start it", frozenset({Move.DECLINE}))


def with_passed_warnings(prompt: Prompt, number: int) -> Prompt:
    """They may have scrolled out of sight."""
    line = Line("warning", f"The steps before this one gave {count(number, 'warning')}. See above.")
    return replace(prompt, lines=[line, *prompt.lines]) if number else prompt


def finished(state: RunState | None, error: str) -> Prompt:
    if error or not (state and state.ended):
        return Prompt("Failed", [Line("bad", error)])
    outcome = state.ended.outcome
    words = outcome.words.capitalize() + (" (simulated)" if state.simulated else "")
    return Prompt("Ended", [Line("warning" if outcome.exit_code else "good", words)])


def applying(sent: int) -> Prompt:
    text = f"{count(sent, 'change')} sent so far. If you leave, no further change is sent."
    return Prompt("Applying", [Line("text", text)])


def verifying(progress: f.Progress, state: RunState) -> Prompt:
    filled = int(BAR_WIDTH * min(progress.elapsed / (progress.limit or 1), 1))
    clock = f"{format_age(progress.elapsed)} of at most {format_age(progress.limit)}"
    word = "done" if state.is_requested else "recovered"
    share = f", {progress.recovered} of {progress.targets} {word}" if progress.targets > 1 else ""
    lines = [Line("heading", f"{'━' * filled:·<{BAR_WIDTH}} {clock}{share}")]
    # The box is small, so what matters most comes first.
    lines += [Line("bad", each) for each in progress.errors]
    if progress.targets > 1:
        lines.append(Line("quiet", f"Waiting for {short_names(progress.waiting_for, state, 3)}"))
    for stage in progress.stages:
        unknown = f"{CHECK_WORDS[stage.seen]} ({stage.reason})" if stage.seen == "unknown" else ""
        detail = stage.reason and f": {unknown or stage.reason}"
        dot = "· " if stage.seen == "absent" else ""
        lines.append(Line(_SEEN[stage.seen], dot + stage.see + detail))
    return Prompt("Verifying", lines)


def _proceed(request: f.Proceed, state: RunState) -> Prompt:
    upcoming = state.next_step()
    titles = {step.id: step.title for step in state.steps}
    lines = [Line("text", f"Next: {titles[upcoming[0]]}" if upcoming else "No step is left.")]
    if request.result == "shown" and any(x.step == request.step for x in state.events(Previewed)):
        lines.insert(0, Line("warning", "Read-only: this fix was not applied. Press v to view it."))
    label = "finish" if request.last else "next"
    if not request.waiting:
        return Prompt("Continue", lines, label, _AROUND if request.step else frozenset())
    stay = Line("warning", f"{count(request.waiting, 'target')} did not finish this step.")
    lines = [stay, *lines] if upcoming else [stay]
    return Prompt("Blocked", lines, label, _AROUND | {Move.SKIP})


def _question(question: f.Question) -> Prompt:
    lines = [Line("text", question.prompt)]
    if question.problem:
        lines.append(Line("bad", question.problem))
    if question.choices:
        items = [Item(each, (each,), each) for each in question.choices]
        if len(items) > MAX_OPTIONS:
            return _menu(question.prompt, items)
        return replace(_menu("Question", items), lines=lines)
    return Prompt(
        "Question",
        lines,
        "answer",
        _ALL,
        lambda: Ask(question.input, lines, question.suggestion),
        lambda text: Answer(text=text, how="typed"),
        opens=True,
    )


def _menu(title: str, items: list[Item]) -> Prompt:
    def to_answer(item: Item) -> Answer:
        return Answer(text=item.value, how="menu", every_option=not item.value)

    if len(items) <= MAX_OPTIONS:
        return Prompt(title, [], "choose", _ALL, to_answer=to_answer, options=tuple(items))
    lines = [Line("text", f"There are {len(items)} choices.")]
    return Prompt(title, lines, "choose", _ALL, lambda: Menu(title, items), to_answer, opens=True)


def _typed(title: str, warning: str, name: str, label: str) -> Prompt:
    lines = [Line("warning", warning)]
    return Prompt(
        title,
        lines,
        label,
        _ALL,
        lambda: Confirm(title, lines, name),
        lambda text: Answer(text=text, how="typed name"),
    )
