"""A run by keyboard: its moves, its review, and what may and may not confirm a write."""

import threading

from textual import events

from runbooks.core.clock import SimulatedClock
from runbooks.core.config import Flags
from runbooks.core.model import RunRequest
from runbooks.engine.frontend import Follow, Proceed, Vouch
from runbooks.journal import events as e
from runbooks.report.narration import Line
from tests.tui.app.driving import NOW, demo, drive
from tui.screens.prompts import Prompt
from tui.screens.run import RunScreen
from tui.settings import Settings

SHOP = RunRequest("run", "repo-paused", ("fleet-default/shop",))
BOTH = RunRequest("run", "repo-paused")


def decisions(user):
    return [each.decision for each in user.run.events(e.Decided)]


def test_a_fix_is_tried_on_one_then_the_rest_and_undone(settings):
    async def script(user):
        await user.reach_review()
        await user.sees("2 changes", "- spec.paused: true", "+ spec.paused: false", "kubectl")
        await user.press("o down enter", "Recovered", "1 change to review")
        assert len(user.run.writes) == 1
        await user.press("enter", "worked on 1 target")
        await user.press("a down enter", "Resolved (simulated)")
        await user.press("u", "enter review")
        await user.press("enter", "Review the undo")
        await user.press("a down enter", "Undone")
        assert [write.undone for write in user.run.writes.values()] == [True, True, False, False]

    drive(demo(settings, "repo-paused", BOTH), script)


def test_no_habit_confirms_a_write(settings):
    async def script(user):
        await user.reach_review()
        for keys in ("enter enter", "y enter", "a enter", "a a y space enter", "a escape"):
            await user.press(keys, "a apply")
        await user.press("a", "> No, go back")
        user.paste("j\r")
        await user.sees("> No, go back")
        # A terminal that does not mark pastes sends them as keys, all at once.
        for key in [events.Key("j", "j"), events.Key("enter", "\r")]:
            user.app.post_message(key)
        await user.sees("like a paste")
        await user.press("escape n", "did not finish this step")
        assert not user.run.writes
        assert decisions(user)[-1] == "declined"

    drive(demo(settings, "repo-paused", SHOP), script)


def test_a_name_counts_only_if_it_is_right_and_typed(settings):
    async def script(user):
        await user.reach_choice()
        await user.press("enter", "Somebody has frozen")
        await user.press("enter", "type: frozen-repo")
        user.paste("frozen-repo")
        await user.sees("Pasted text is not accepted")
        user.app.copy_to_clipboard("frozen-repo")
        await user.press("ctrl+v y enter", "The name does not match")
        assert not user.run.acknowledged
        await user.press("backspace")
        await user.type("frozen-repo")
        await user.press("enter", "enter review")
        assert user.run.acknowledged == {"frozen-repo"}

    drive(demo(settings, "repo-paused-frozen", SHOP), script)


def test_back_again_skip_remark_and_a_refused_answer(settings):
    async def script(user):
        await user.next_until("Yes: level=warning")
        await user.press("c")
        await user.until(lambda: "kubectl" in user.text)
        await user.press("enter")
        assert user.app.clipboard.startswith("kubectl --context management")
        await user.press("l", "reconciliation of shop is paused", "logs gitjob")
        await user.press("escape y", "kind: GitRepo")
        await user.press("escape ctrl+r")
        await user.until(lambda: len(user.run.events(e.Probed)) == 2)
        await user.next_until("enter ok")
        await user.press("x enter", "Refused", "enter ok")
        await user.press("escape b", "enter next")
        assert user.run.current == "check-log"
        await user.next_until("enter ok")
        await user.press("escape m q y enter", "Remark: qy")
        await user.press("s", "enter choose")
        assert decisions(user) == ["skipped"]
        assert [each.text for each in user.run.events(e.Remarked)] == ["qy"]

    drive(demo(settings, "repo-paused", SHOP), script)


def test_enter_does_not_say_that_a_manual_step_is_done(settings):
    async def script(user):
        await user.reach_choice()
        await user.press("j j k j enter", "git grep -l shop", "d I have done it")
        await user.press("enter enter c")
        assert "did" not in decisions(user)
        assert user.app.clipboard == "git grep -l shop"
        await user.press("d", "Resolved")

    drive(demo(settings, "repo-paused", SHOP), script)


class HeldClock(SimulatedClock):
    """Time stands still until `go` is set."""

    def __init__(self):
        super().__init__(NOW)
        self.go = threading.Event()

    def sleep(self, seconds):
        self.go.wait()
        super().sleep(seconds)


def test_a_cancelled_wait_is_not_a_recovery(settings):
    clock = HeldClock()

    async def script(user):
        await user.reach_review()
        await user.press("a down enter", "0s of at most 1m", "· It has synced")
        await user.press("x")
        clock.go.set()
        await user.sees("The wait was cancelled", "enter finish")
        await user.press("enter", "Applied, not resolved")
        await user.press("r", "Resolved")

    drive(demo(settings, "repo-paused", SHOP, clock), script)


def test_read_only_shows_the_diff_and_offers_no_way_to_apply_it(make_settings):
    async def script(user):
        await user.reach_choice()
        await user.press("1", "READ-ONLY", "SIMULATED", "+ spec.paused: false")
        await user.sees("○", "Unpause it (not applied)", "was not applied", "v view fix")
        await user.press("v", "computed locally", "view only")
        await user.press("a down enter", "view only")
        assert not user.run.writes

    drive(demo(make_settings(read_only=True), "repo-paused", SHOP), script)


def test_another_frontend_can_put_its_own_requests_first(settings):
    answers = []

    class Asking:
        def __init__(self, frontend):
            self.frontend = frontend

        def __getattr__(self, name):
            return getattr(self.frontend, name)

        def decide(self, request):
            if isinstance(request, Proceed) and not answers:
                answers.append(self.frontend.decide("Ready?"))
                answers.append(self.frontend.decide(Vouch("", "e1", "prod", "https://prod")))
                answers.append(self.frontend.decide(Follow("", "other", "Another runbook")))
            return self.frontend.decide(request)

    class Screen(RunScreen):
        def prompt_for(self, request, state):
            if isinstance(request, str):
                return Prompt("Quiz", [Line("text", request)], "yes")
            return super().prompt_for(request, state)

    async def script(user):
        await user.app.push_screen(Screen(SHOP, Asking))
        await user.sees("Ready?")
        await user.press("enter", "context prod (https://prod)", "enter confirm it")
        await user.press("enter e 1 enter", "other: Another runbook")
        await user.press("n", "Next: Does the controller")
        assert [(each.move, each.text) for each in answers] == [
            ("on", ""),
            ("on", "e1"),
            ("decline", ""),
        ]

    drive(demo(settings, "repo-paused"), script)


def test_a_long_change_keeps_its_value_in_one_piece():
    async def script(user):
        await user.next_until("enter ok")
        await user.press("enter")
        await user.next_until("enter review")
        await user.press("enter", '-   "rancher/fleet-agent:v0.9.5"')

    name = "cluster-agent-wrong-image"
    drive(demo(Settings(Flags()), name, RunRequest("run", name)), script)
