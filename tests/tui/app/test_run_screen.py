"""What a run shows, and how few keys it takes without passing a decision."""

from kube.errors import Forbidden
from runbooks.core.config import Flags
from runbooks.core.model import RunRequest
from runbooks.engine.frontend import ManualStep
from runbooks.journal import events as e
from tests.tui.app.driving import demo, drive
from tui.app import Fleetmedic
from tui.dialogs import Menu
from tui.screens.run import RunScreen
from tui.sessions import DemoSessions
from tui.settings import Settings
from tui.widgets.table import Item

SHOP = RunRequest("run", "repo-paused", ("fleet-default/shop",))


def test_one_key_runs_the_checks_and_passes_no_decision(settings):
    async def script(user):
        await user.sees("f run the checks")
        await user.press("f", "Which ticket", "→ Yes:", "● Does the controller")
        await user.sees("$ kubectl", "if needed")
        assert "✓" not in user.text
        await user.press("escape f", "enter answer")
        await user.press("enter 7 enter", "> 1. Unpause it here")
        await user.press("f 3 2", "d I have done it", "1 other step not taken")
        await user.press("f 1")
        assert [each.decision for each in user.run.events(e.Decided)] == ["chose"]
        await user.press("b", "enter choose")
        await user.press("1", "enter review")
        await user.press("f enter", "Guards that passed", "Nobody has frozen it")
        await user.sees("What the run has found", "is paused: a sale", "→ Yes:")
        await user.press("f")
        assert not user.run.writes

    drive(demo(settings, "repo-paused", SHOP), script, size=(160, 48))


def test_a_check_that_could_not_be_made_is_not_run_past_in_silence(settings, monkeypatch):
    def forbidden(*_, **__):
        raise Forbidden("pods/log is forbidden")

    async def script(user):
        await user.sees("f run the checks")
        await user.press("f", "Which ticket")
        await user.press("escape", "gave 1 warning", "forbidden")
        await user.press("enter 7 enter", "enter choose")
        assert "warning" not in user.text

    monkeypatch.setattr("kube.sandbox.Sandbox.logs", forbidden)
    drive(demo(settings, "repo-paused", SHOP), script)


def test_a_bouncing_key_does_not_say_that_two_manual_steps_are_done(settings):
    answers = []

    class TwoSteps:
        def __init__(self, frontend):
            self.frontend = frontend

        def __getattr__(self, name):
            return getattr(self.frontend, name)

        def decide(self, request):
            while len(answers) < 2:
                answers.append(self.frontend.decide(ManualStep("by-hand", checked=False)))
            return self.frontend.decide(request)

    async def script(user):
        await user.app.push_screen(RunScreen(SHOP, TwoSteps))
        await user.sees("d I have done it")
        await user.press("d", "Another manual step")
        await user.press("d d enter", "d I have done it")
        assert len(answers) == 1
        await user.press("d", "Next: Does")

    drive(demo(settings, "repo-paused"), script)


def test_the_first_demo_does_not_pause_between_a_verified_fix_and_its_end():
    async def script(user):
        await user.sees("Start here", "> List-shaped status")
        await user.press("slash z z z", "No match")
        await user.press("escape", "> List-shaped status")
        await user.press("slash s h a p e d enter", "as of")
        await user.press("enter", "2 GitRepos", "f run the checks")
        await user.press("f", "enter review")
        await user.press("enter", "not applied yet")
        await user.press("a down enter", "Resolved")
        await user.press("escape", "as of")
        await user.press("3", "── Git and chart sources", "enter run")

    drive(Fleetmedic(DemoSessions(Settings(Flags()))), script)


def test_a_menu_moves_with_j_and_k_and_says_when_nothing_matches(settings):
    async def script(user):
        await user.app.push_screen(Menu("Pick", [Item(x, (x,)) for x in ("one", "tok", "three")]))
        await user.press("j j k", "> tok")
        await user.press("o k j", "No match")
        await user.press("enter backspace", "> tok")
        await user.app.push_screen(Menu("Pick", [Item(x, (x,)) for x in ("edge", "k3s")]))
        await user.press("k", "> k3s")

    drive(demo(settings, "repo-paused"), script)
