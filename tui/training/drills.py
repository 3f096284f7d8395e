"""The list of drills with their past scores, and the way through one."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from runbooks.core.wording import count
from runbooks.report.narration import Line
from runbooks.simulation import Scenario
from runbooks.training import roster
from runbooks.training.drill import Drill
from runbooks.training.questions import new_seed
from tui.keys import key
from tui.screens.listing import Listing
from tui.training.browser import BrowserScreen
from tui.training.debrief import DebriefScreen
from tui.training.lesson import LessonScreen
from tui.training.run import DrillRunScreen
from tui.training.sessions import DrillSessions
from tui.widgets.table import Item

Exercise = Scenario | Literal["lesson", "mystery"]

SHOWN_ATTEMPTS = 3

_OTHERS = {
    "lesson": (
        "How Fleet works, in five minutes",
        "Start here. Learn how a commit becomes a workload, how an agent registers, and what is"
        " safe to do on call.",
    ),
    "mystery": (
        "A random incident, or no incident",
        "You see only the alert, and sometimes nothing is broken. Your score counts for the drill"
        " that was chosen.",
    ),
}


class DrillsScreen(Listing):
    """`first` is started at once. Without a `seed`, each attempt gets a new one."""

    ABOUT = (
        "A drill gives you an alert about simulated clusters. Inspect them, name the cause and"
        " run the runbook. No kubeconfig is read, and no real cluster is used."
    )
    COLUMNS = ("DRILL", "BEST", "ALERT")
    BINDINGS = [key("enter", "open", "start", "Start this drill")]

    def __init__(
        self, sessions: DrillSessions, seed: int | None, first: Exercise | None = None
    ) -> None:
        super().__init__("Training")
        self._sessions, self._seed, self._first = sessions, seed, first
        self._scenarios: list[Scenario] = []
        self._attempts: dict[str, list[roster.Attempt]] = {}

    def on_mount(self) -> None:
        self.caption("Loading…")
        self.fill()
        settings = self._sessions.settings
        self.in_background("drills", lambda: roster.drills(settings.catalog), self._loaded)
        if self._first:
            self.call_after_refresh(self._start, self._first)

    def on_screen_resume(self) -> None:
        self.in_background(
            "scores", lambda: roster.past_attempts(self._sessions.journal_path), self._scored
        )

    def items(self, words: str) -> Sequence[Item]:
        items = [Item(x, (x, "", text), x, "heading") for x, (text, _) in _OTHERS.items()]
        for each in self._scenarios:
            percents = [attempt.percent for attempt in self._attempts.get(each.name, ())]
            cells = (each.name, f"{max(percents)}%" if percents else "-", each.page.strip())
            items.append(Item(str(each.path), cells, each))
        return [item for item in items if item.matches(words)]

    def describe(self, item: Item | None) -> None:
        if not item:
            self.show_detail("", [Line("quiet", "No drill matches those words.")])
        elif isinstance(item.value, Scenario):
            attempts = self._attempts.get(item.value.name, [])
            lines = [Line("text", f"Alert: {item.value.page.strip()}")]
            lines += map(_attempt_line, attempts[::-1][:SHOWN_ATTEMPTS])
            self.show_detail(count(attempts, "attempt") if attempts else "Not tried yet", lines)
        else:
            self.show_detail("", [Line("text", _OTHERS[item.value][1])])

    def action_open(self) -> None:
        if self.table.current and self.is_active:
            self._start(self.table.current.value)

    def _loaded(self, scenarios: list[Scenario]) -> None:
        self._scenarios = scenarios
        self._scored(self._attempts)

    def _scored(self, attempts: dict[str, list[roster.Attempt]]) -> None:
        self._attempts = attempts
        if self._scenarios:
            played = sum(each.name in attempts for each in self._scenarios)
            self.caption(f"{count(self._scenarios, 'drill')}, {played} tried")
        self.fill()

    def _start(self, exercise: Exercise) -> None:
        seed = new_seed() if self._seed is None else self._seed
        if exercise == "lesson":
            self.app.push_screen(LessonScreen(seed))
            return

        def prepare() -> Drill:
            if isinstance(exercise, Scenario):
                return self._sessions.prepare(exercise, seed)
            scenarios = self._scenarios or roster.drills(self._sessions.settings.catalog)
            return self._sessions.prepare(roster.mystery(scenarios, seed), seed)

        self.title_bar.note = "setting up the clusters…"
        self.in_background("drill", prepare, self._browse, self._failed)

    def _failed(self, text: str) -> None:
        self.title_bar.note = ""
        self.complain(text)

    def _browse(self, drill: Drill) -> None:
        self.title_bar.note = ""
        if self.is_active:
            self._sessions.drill = drill
            self.call_later(self.app.push_screen, BrowserScreen(drill), partial(self._named, drill))

    def _named(self, drill: Drill, given: object) -> None:
        if given:
            self.in_background(
                "record", partial(drill.record, drill.cause), lambda _: self._run(drill)
            )

    def _run(self, drill: Drill) -> None:
        if drill.row:
            self.call_later(self.app.push_screen, DrillRunScreen(drill), lambda _: self._end(drill))
        else:
            self._end(drill)

    def _end(self, drill: Drill) -> None:
        self.in_background("score", drill.finish, lambda _: self.on_screen_resume())
        self.call_later(self.app.push_screen, DebriefScreen(drill))


def _attempt_line(attempt: roster.Attempt) -> Line:
    score = f"{attempt.points} of {attempt.out_of}"
    return Line("quiet", f"{attempt.time:%Y-%m-%d %H:%M} UTC  {score}  seed {attempt.seed}")
