"""`fleetmedic train`, by keyboard."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from kube.kubeconfig import Kubeconfig
from kube.live import Connection
from runbooks.core.clock import RealClock
from runbooks.core.config import Flags
from runbooks.journal.events import DrillBegan
from runbooks.simulation import find_scenarios, load_scenario
from runbooks.training.lesson import first_lesson
from runbooks.training.roster import incident_named
from tests.harness.cli import fleetmedic
from tests.runbooks.training import trainee
from tests.tui.app.driving import drive
from tui.settings import Settings
from tui.training.app import Drilling, drills_app, guided_app
from tui.training.sessions import DrillSessions


@pytest.fixture
def train(monkeypatch):
    """Read-only is set, as on a careful laptop, and reading a kubeconfig would be a crash."""
    monkeypatch.delattr(Kubeconfig, "load")

    def app(first):
        sessions = DrillSessions(settings := Settings(Flags(read_only=True)), speed=None)
        if first not in (None, "lesson", "mystery", "exam"):
            first = incident_named(first, settings.catalog)
        return Drilling(sessions, 5, first)

    return app


async def answer(user, words, *then_sees):
    await user.sees(words, "1-9")
    await user.press(re.search(rf"(\d)\. {re.escape(words)}", user.text)[1], *then_sees)


async def diagnose(user, wrong_topics=()):
    await user.press("d", "Your diagnosis")
    diagnosis = user.app.sessions.drill.diagnosis
    while question := diagnosis.open_question:
        rights = [each.right for each in question.options]
        await user.press(f"{rights.index(question.topic not in wrong_topics) + 1} enter")


def test_a_drill_from_the_alert_to_the_fix(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def script(user):
        await user.sees("Alert:", "Verdicts are withheld", "delivered")
        await user.press("h", "Hint: Which clusters")
        await user.press("2", "campus-2", "Alert:")
        await user.press("d enter", "Which of these objects")
        await user.press("escape", "LAST SEEN")
        await diagnose(user, ["decision"])
        await user.sees("Score: 7 of 10", "after 1 hint", "You said:")
        await user.press("e", "Debrief")
        await user.press("ctrl+s enter", "Saved")
        await user.press("escape", "see triage")
        await user.press("enter", "confirmed", "namespace is missing")
        await user.press("c")
        assert user.app.clipboard.startswith("fleetmedic demo")
        await user.press("enter")
        await user.next_until("1-9 answer")
        await answer(user, "Their agents use", "Wrong:", "still check in")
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
        await answer(user, "Set spec.redeployAgentGeneration to -1", "a second time, it does")
        await user.press("enter", "enter review")
        await user.press("escape", "d debrief")
        await user.press("escape", "2 questions that you missed")
        await user.press("down enter")
        await answer(user, "Fleet stops", "Right:")
        await user.press("enter", "question 2 of 2")
        await user.press("escape", "1 question that you missed")

    drive(train("cluster-namespace-missing"), script)
    [saved] = Path().glob("debrief-*.md")
    assert "The evidence that decided it" in saved.read_text("utf-8")


def test_nothing_gives_the_answer_away_or_leads_to_another_cluster(train):
    name = "helm-release-pending"
    app = train(name)
    # An earlier attempt has left a fix in the audit file.
    incident = incident_named(name, app.sessions.settings.catalog)
    trainee.work(trainee.diagnose(app.sessions.prepare(incident, DrillBegan("unnamed", 5))))

    async def script(user):
        seen = []

        async def press(keys, *then_sees):
            await user.press(keys, *then_sees)
            seen.append(user.text)

        await press("", "Verdicts are withheld", "1 failing")
        await press("3", "Library opens once")
        await press("4", "History opens once")
        user.paste("another operation (install/upgrade/rollback) is in progress")
        await press("x a U", "Verdicts are withheld")
        await press("6", "in the last hour")
        await press("2", "LAST SEEN")
        await press("5", "failed")
        await press("enter", "SINCE")
        await press("enter", "Failed at the stage")
        await press("f o", "List on")
        await user.type("namespaces")
        await press("enter", "cattle-fleet-system")
        await press("G o", "List in")
        await user.type("secrets")
        await press("enter", "sh.helm.release")
        await press("colon", "Commands")
        await user.type("pause")
        await press("", "No match")
        await press("escape 1", "Verdicts are withheld")
        text = "\n".join(seen)
        spoilers = (name, "interrupted", "No problem", "passed", "our write", "fleetmedic ran")
        assert not [each for each in spoilers if each in text]
        sessions = app.sessions
        app.switch_context("production")
        await user.sees("cannot switch")
        assert app.sessions is sessions

    drive(app, script, size=(160, 48))


def test_an_exam_explains_nothing_before_its_end_and_leaving_counts(train):
    async def script(user):
        await user.sees("Start the exam?")
        await user.press("down enter", "Alert 1 of 8")
        await user.press("h")
        assert "Hint" not in user.text
        await diagnose(user)
        await user.sees("Alert 2 of 8", "Verdicts are withheld")
        await user.press("escape", "count as 0")
        await user.press("enter", "Alert 2 of 8")
        await user.press("escape down enter", "Exam: 12%, abandoned", "Incident 2: Left")
        await user.press("escape G", "12%", "TRAINING")

    drive(train("exam"), script)


def test_the_list_names_no_incident_and_a_healthy_one_ends_at_the_debrief(train):
    async def script(user):
        await user.sees("Alert:")
        await diagnose(user, ["object"])
        await user.sees(
            "Score: 8 of 10", "A healthy installation", "right answer: Nothing is broken"
        )
        assert "fix it" not in user.text
        await user.press("escape", "→ lesson", "first drills  0 of 8")
        assert not [each for each in find_scenarios() if each in user.text]

    drive(train("healthy"), script)


def test_a_teams_drill_without_fleet_can_be_played(tmp_path):
    assert fleetmedic("new", "web-stuck", "--runbooks", tmp_path).code == 0
    settings = Settings(Flags(runbooks=(tmp_path,)))

    async def script(user):
        await user.sees("Verdicts are withheld", "as of")
        await user.press("colon", "Commands")
        await user.type("deploy")
        await user.press("enter", "1 Deployment")
        await diagnose(user)
        await user.sees("Score: 8 of 8")

    drive(drills_app(settings, "web-stuck", None, 5), script)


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
        await user.sees("lesson        ✓", "→ first drills")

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
        (["--exam", "--report"], "only one of"),
        (["--report", "--seed", "1"], "not for --report"),
        (["--exam", "-o", "json"], "does not support -o json"),
        (["--target", "a/b"], "--target is for"),
        (["--seed", "x"], "--seed"),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_is_explained(arguments, says):
    done = fleetmedic("train", *arguments)
    assert done.code == 2 and says in done.err
