"""`fleetmedic train`, by keyboard."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from runbooks.core.clock import RealClock
from runbooks.core.config import Flags
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.training.lesson import first_lesson
from tests.harness.cli import fleetmedic
from tests.tui.app.driving import drive
from tui.sessions import scenario_named
from tui.settings import Settings
from tui.training.app import Training, guided_app
from tui.training.drills import DrillsScreen
from tui.training.sessions import DrillSessions


@pytest.fixture
def train(monkeypatch):
    """Read-only is set, as on a careful laptop, and reading a kubeconfig would be a crash."""
    monkeypatch.delattr(Kubeconfig, "load")

    def app(first):
        sessions = DrillSessions(settings := Settings(Flags(read_only=True)), speed=None)
        first = first if first in ("lesson", "mystery") else scenario_named(settings, first)
        return Training(sessions, lambda: DrillsScreen(sessions, 5, first))

    return app


async def answer(user, words, *then_sees):
    await user.sees(words, "1-9")
    await user.press(re.search(rf"(\d)\. {re.escape(words)}", user.text)[1], *then_sees)


def test_a_drill_from_the_page_to_its_score_in_the_list(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def script(user):
        await user.sees("Alert:", "get gitrepos")
        assert "namespace" not in user.text
        await user.press("l", "get pods")
        await user.press("down l", "failed to create or update")
        await user.press("escape x", "Type to filter")
        await user.press("2 enter", "sandbox://campus-2", "cattle-system")
        await user.press("h", "Hint: Which clusters", "3 points")
        await user.press("enter", "1-9 answer")
        await answer(user, "A cluster's namespace is missing", "Right:", "3 of 4")
        await user.press("enter")
        await user.next_until("1-9 answer")
        await answer(user, "Their agents are offline", "Wrong:", "They still check in")
        await answer(user, "Fleet stops", "Right:", "0 of 2")
        await user.press("enter")
        await user.next_until("How do you get the namespace back?")
        await user.press("escape", "enter answer")
        spoilers = ("annotation", "Make Fleet create", "nudge-cluster", "force-redeploy")
        assert not [each for each in spoilers if each in user.text]
        await user.press("enter")
        await answer(user, "Put an annotation", "Right:")
        await user.press("enter", "enter review")
        await user.press("enter", "not applied yet")
        await user.press("a", "No, go back")
        await user.press("down enter")
        await user.next_until("1-9 answer")
        await answer(
            user, "Set spec.redeployAgentGeneration to -1", "a second time, it does nothing"
        )
        await user.press("enter", "enter review")
        await user.press("escape", "Score: 5 of 12", "The evidence that decided it")
        await user.press("e", "# Drill:")
        await user.press("ctrl+s enter", "Saved")
        await user.press("escape escape slash")
        await user.type("namespace-m")
        await user.sees("41%", "5 of 12  seed 5")

    drive(train("cluster-namespace-missing"), script)
    assert "Sent a second time" in Path("debrief-cluster-namespace-missing.md").read_text("utf-8")


def test_a_healthy_installation_goes_straight_to_the_debrief(train):
    async def script(user):
        await user.sees("Alert:")
        await user.press("a 1", "Wrong:", "The answer: Nothing is broken")
        await user.press("enter", "Score: 0 of 4", "A healthy installation")

    drive(train("healthy"), script)


def test_a_mystery_does_not_give_its_name_away(train):
    async def script(user):
        await user.sees("Alert:", "get gitrepos")
        scenario = user.app.sessions.drill.scenario
        assert scenario.name not in user.text and scenario.title not in user.text

    drive(train("mystery"), script)


def test_each_slide_of_the_lesson_fits_80x24(train):
    async def script(user):
        for number, slide in enumerate(slides := first_lesson(), 1):
            await user.sees(f"{number} of {len(slides)}", *slide.diagram.splitlines())
            await user.sees(slide.text.split()[-1])
            assert "↓" not in user.text
            await user.press("enter")
            if slide.quiz:
                await answer(user, slide.quiz.answer, "Right:")
                await user.press("enter")
        await user.sees("ALERT")

    drive(train("lesson"), script)


def test_live_teaches_on_a_real_server_and_never_makes_a_writer(stage, monkeypatch):
    scenario = load_scenario(find_scenarios()["gitrepo-status-shape"])
    played = stage(replace(scenario, given_contexts=()), RealClock())
    monkeypatch.delattr(Connection, "writer")
    settings = Settings(Flags(kubeconfig=str(played.kubeconfig)))

    async def script(user):
        await user.next_until("1-9 answer")
        await user.sees("READ-ONLY", "alice")
        await user.press("1 2 3", "try another")
        assert "copy of the clusters" not in user.text
        await user.press("enter", "computed locally, nothing sent")
        assert "enter review" not in user.text

    drive(guided_app(settings, "gitrepo-status-shape", (), 5), script, size=(140, 40))
    sent = {event["objectRef"]["resource"] for event in played.planes["management"].audit()}
    assert sent and all(each.startswith("selfsubject") for each in sent)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["cluster-ofline"], "Did you mean `cluster-offline`?"),
        (["--live", "cluster-ofline"], "There is no runbook"),
        (["--lesson", "--mystery"], "only one of"),
        (["--target", "a/b"], "--target is for"),
        (["--seed", "x"], "--seed"),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_is_explained(arguments, says):
    done = fleetmedic("train", *arguments)
    assert done.code == 2 and says in done.err
