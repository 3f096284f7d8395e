"""Triage, the clusters, the library, the history, and what surrounds them."""

import pytest
from textual import events

from tests.tui.app.driving import demo, drive
from tui.app import Fleetmedic
from tui.sessions import DemoSessions, RealSessions


def test_a_row_expands_and_opens_on_its_marked_targets(settings):
    async def script(user):
        await user.sees("2 findings", "▸ 2 targets", "is paused: an audit", "as of 03:07:00 UTC")
        await user.press("space j j space k", "● fleet-default/shop")
        await user.press("enter", "enter next")
        assert list(user.run.targets) == ["GitRepo/fleet-default/shop"]

    drive(demo(settings, "repo-paused"), script)


def test_a_filtered_row_opens_on_what_matches_and_triage_follows_the_fix(settings):
    async def script(user):
        await user.sees("2 findings")
        await user.press("slash s h o p enter", "is paused: a sale")
        await user.press("enter")
        await user.reach_review()
        await user.press("a down enter", "Resolved")
        await user.press("escape", "1 finding", "… waiting")
        await user.press("escape", "fleet-default/platform")

    drive(demo(settings, "repo-paused"), script)


def test_an_upgrades_risk_opens_its_runbook(settings):
    async def script(user):
        await user.sees("2 findings")
        await user.press("U x enter", "is not a version")
        await user.press("escape U 2 . 1 5 enter", "1 risk", "Do this first: Resume it.")
        await user.press("enter", "enter next")
        assert sorted(user.run.targets) == [
            "GitRepo/fleet-default/platform",
            "GitRepo/fleet-default/shop",
        ]

    drive(demo(settings, "repo-paused"), script)


def test_triage_starts_though_its_screen_is_covered_before_the_first_frame(make_settings):
    app = demo(make_settings(), "cluster-offline")
    app.post_message(events.Key("2", "2"))

    async def script(user):
        await user.sees("1 Silent")

    drive(app, script)


def test_clusters_are_counted_by_state_with_the_troubled_first(make_settings):
    async def script(user):
        await user.press("2", "4 Clusters: 1 Silent, 3 Ready", "> ✗ Silent", "2d ago")
        await user.press("slash l o c a l enter", "> ✓ Ready")
        assert "fleet-default" not in user.text

    drive(demo(make_settings(), "cluster-offline"), script)


def test_a_pasted_log_searches_the_library_and_is_not_shown(settings):
    async def script(user):
        await user.sees("2 findings")
        user.paste('password=canary-7f3a\r{"msg":"reconciliation of a/b is paused"}\rnoise')
        await user.sees("ranked for 3 pasted lines", "Matched:", "> repo-paused")
        assert "canary" not in user.text
        await user.press("slash z z z", "No runbook matches")
        await user.press("escape t")
        await user.type("fleet-default/nope")
        await user.press("enter", "Failed", "nope")

    drive(demo(settings, "repo-paused"), script)


def test_history_resumes_a_run_of_this_demo_and_saves_its_note(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def first(user):
        await user.press("", "2 findings")
        await user.press("enter")
        await user.reach_choice()
        await user.press("escape")
        await user.until(lambda: user.run.ended)
        await user.press("4", "stopped", "r resume")
        await user.press("u", "no change to undo")
        await user.press("r", "Resumed: run", "enter choose")
        await user.press("escape", "e note")
        await user.press("e", "Incident")
        await user.press("ctrl+s enter", "Saved")
        await user.press("ctrl+s enter", "File exists")
        assert "repo-paused" in (tmp_path / f"incident-{user.run.id}.md").read_text()

    async def later(user):
        await user.press("4", "e note")
        assert "r resume" not in user.text
        await user.press("enter", "Diagnosis", "→ Yes:")
        await user.press("r", "That run was simulated")
        assert "r resume" not in user.text

    drive(demo(settings, "repo-paused"), first)
    drive(demo(settings, "repo-paused"), later)
    assert not settings.audit_path.exists()


def test_foreign_text_stays_text_on_every_screen(settings):
    async def script(user):
        for keys, expected in [
            ("", "[/] [@click=app.quit]x[/]"),
            ("y", "[/] [@click=app.quit]x[/]"),
            ("escape x slash f o r e i g n", "Markup [/] in a title"),
            ("escape escape enter", "enter next"),
            ("enter", "Yes: paused [/] [@click=app.quit]x[/]"),
            ("l", "logs gitjob"),
            ("escape m [ / ] enter", "Remark: [/]"),
            ("escape 4", "Remark: [/]"),
        ]:
            await user.press(keys, expected)
            assert "canary" not in user.text
            assert user.text.replace("\n", "").isprintable()

    drive(demo(settings, "repo-paused-foreign"), script, size=(140, 40))


def test_without_a_kubeconfig_it_offers_the_demo(settings):
    async def script(user):
        await user.sees("Nothing was checked", "No kubeconfig at", "Try the demo")
        await user.press("G enter", "> Two GitRepos are paused", "Nothing has been deployed")
        await user.press("enter", "SIMULATED", "2 findings")

    drive(Fleetmedic(RealSessions(settings)), script)


def test_the_demo_opens_on_its_picker_and_reads_no_kubeconfig(settings, monkeypatch):
    monkeypatch.setattr("kube.kubeconfig.Kubeconfig.load", pytest.fail)

    async def script(user):
        await user.sees("choose an incident", "SIMULATED", "> Two GitRepos are paused")
        assert "frozen" not in user.text
        await user.press("enter", "2 findings")
        await user.press("question_mark", "Causes come before", "ctrl+r  Read the cluster again")
        await user.press("escape colon c t x enter", "choose an incident")
        await user.press("escape colon q enter")
        await user.until(lambda: user.app.return_code == 0)

    drive(Fleetmedic(DemoSessions(settings)), script)
