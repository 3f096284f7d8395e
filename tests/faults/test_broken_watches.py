"""The open console on a real API server, whose watches break."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from urllib3.exceptions import HTTPError

from kube.mirror import answers, pulse
from runbooks.core.clock import SimulatedClock
from runbooks.core.config import Flags
from runbooks.core.names import GITREPOS
from runbooks.simulation import find_scenarios, load_scenario
from tests.harness.controlplane import write_kubeconfig
from tests.harness.proxy import answer_with, before, failure, hang, respond, status
from tests.tui.app.driving import drive
from tui.app import Fleetmedic
from tui.sessions import RealSessions
from tui.settings import Settings

EXPIRED = answer_with(200, {"type": "ERROR", "object": failure(410, "too old", reason="Expired")})


@pytest.fixture
def site(stage, monkeypatch):
    monkeypatch.setattr(pulse, "PAUSE", 0.2)
    monkeypatch.setattr(answers, "MIN_PAUSE", 0.2)
    scenario = load_scenario(find_scenarios()["healthy-management-only"])
    played = stage(scenario, SimulatedClock(datetime.now(UTC)))
    app = Fleetmedic(RealSessions(Settings(Flags(kubeconfig=str(played.kubeconfig)))))
    return app, played.planes["management"], played.proxies["management"]


def set_job(plane, name, state):
    gitrepo = plane.api.get(GITREPOS, "fleet-default", name)
    gitrepo["status"]["gitJobStatus"] = state
    plane.api.replace(gitrepo, "status")


def lists_of_gitrepos(proxy):
    return sum(each.path.endswith("/gitrepos") and not each.is_watch for each in proxy.calls)


def test_no_change_is_missed_and_stale_is_never_shown_as_current(site):
    app, plane, proxy = site

    async def script(user):
        await user.sees("● watching", "✓ 13 delivered")
        listed = lists_of_gitrepos(proxy)

        proxy.cut_watches()
        set_job(plane, "shop", "Failed")
        await user.sees("1 finding", "● watching")
        assert lists_of_gitrepos(proxy) == listed, "a cut watch goes on where it was"

        expired = respond(200, EXPIRED.body.decode() + "\n")
        rule = proxy.on(expired, path="/gitrepos", when=lambda call: call.is_watch, times=1)
        proxy.cut_watches()
        await user.until(rule.reached.is_set)
        set_job(plane, "platform", "Failed")
        await user.sees("2 findings", "● watching")
        assert lists_of_gitrepos(proxy) > listed

        proxy.stop()
        await user.sees("STALE", "This is not current", "2 findings")
        assert "watching" not in user.text
        set_job(plane, "shop", "Current")
        proxy.start()
        await user.sees("1 finding", "✓ gone", "● watching")
        assert not proxy.writes

    drive(app, script)


def test_a_user_of_one_workspace_sees_its_faults_come_and_go(site, tmp_path):
    _, plane, _ = site
    plane.grant("bob", ["get", "list", "watch"], ["*"], namespace="fleet-default")
    file = write_kubeconfig(tmp_path / "bob", {"management": plane.context("bob")})
    app = Fleetmedic(RealSessions(Settings(Flags(str(file), namespace="fleet-default"))))

    async def script(user):
        await user.sees("● watching", "Only fleet-default", "unknown")
        set_job(plane, "shop", "Failed")
        await user.sees("git-job-failed")
        set_job(plane, "shop", "Current")
        await user.sees("✓ gone")
        await user.press("5", "some lists could not be read", "? unknown")
        assert "✓ delivered" not in user.text

    drive(app, script)


def test_a_side_read_that_hangs_holds_no_finding_back(site):
    app, plane, proxy = site
    app.sessions.settings.flags = replace(app.sessions.settings.flags, request_timeout=600)

    async def script(user):
        await user.sees("● watching", "✓ 13 delivered")
        hanging = proxy.on(hang, path="/log$|/configmaps/")
        await user.press("r")
        await user.until(hanging.reached.is_set)
        set_job(plane, "shop", "Failed")
        await user.sees("1 finding", "● watching")

    drive(app, script)


def test_a_slow_server_is_not_asked_for_its_lists_again(site, monkeypatch):
    app, plane, proxy = site

    async def script(user):
        await user.sees("● watching", "✓ 13 delivered")
        listed = lists_of_gitrepos(proxy)
        monkeypatch.setattr(pulse, "SILENCE", 0.3)
        slow = proxy.on(before(lambda _: time.sleep(0.4)), path="^/version", times=3)
        await user.until(lambda: len(slow.calls) == 3)
        set_job(plane, "shop", "Failed")
        await user.sees("1 finding")
        assert lists_of_gitrepos(proxy) == listed

    drive(app, script)


@pytest.mark.sampled(one_in=None)
def test_the_screen_survives_a_restart_of_the_api_server(site):
    _, plane, _ = site
    app = Fleetmedic(RealSessions(Settings(Flags(kubeconfig=str(plane.kubeconfig)))))

    async def script(user):
        await user.sees("● watching", "✓ 13 delivered")
        gitrepo = plane.api.get(GITREPOS, "fleet-default", "shop")
        gitrepo["status"]["gitJobStatus"] = "Failed"
        with plane.api_server_down():
            await user.sees("STALE")
            # It reaches etcd, and then fails to ask the server whether it has.
            with suppress(HTTPError):
                plane.put_raw([gitrepo])
        await user.sees("1 finding", "● watching")
        set_job(plane, "shop", "Current")
        await user.sees("✓ gone")

    drive(app, script)


def test_without_the_right_to_watch_it_polls_and_says_so(site):
    app, plane, proxy = site
    refusals = proxy.on(status(403, reason="Forbidden"), when=lambda call: call.is_watch)

    async def script(user):
        await user.sees("cannot watch: polling", "✓ 13 delivered")
        set_job(plane, "shop", "Failed")
        await user.sees("1 finding")
        asked = [
            each.target.partition("resourceVersion")[0] + each.query.get("labelSelector", "")
            for each in refusals.calls
        ]
        assert len(asked) == len(set(asked)), "a refused watch is not asked for again"
        proxy.heal()
        await user.press("r", "● watching")

    drive(app, script)
