"""The live console on simulated clusters: it follows changes, and leads down to the pod."""

from datetime import timedelta

import pytest

from kube.access import LogLine
from kube.objects import Ref
from runbooks.core.clock import SimulatedClock, format_time
from runbooks.core.config import Flags
from runbooks.core.names import BUNDLE_DEPLOYMENTS, BUNDLES, CLUSTERS, GITREPOS
from tests.harness.processes import wait_for
from tests.tui.app.driving import NOW, demo, drive
from tui.settings import Settings

SHOP = Ref(GITREPOS, "fleet-default", "shop")
EDGE = Ref(CLUSTERS, "fleet-default", "edge-2")


@pytest.fixture
def whole_library():
    return Settings(Flags())


def sandbox(user, context="management"):
    clusters = user.app.sessions.session().clusters
    readers = [clusters.management, *clusters.downstream]
    return next(each for each in readers if each.endpoint.context == context)


def change(box, ref, part, **fields):
    obj = box.peek(ref)
    obj[part] |= fields
    box.put(obj)


def test_a_fault_appears_and_is_marked_as_gone_with_no_key_pressed(whole_library):
    async def script(user):
        await user.sees("● watching", "✓ 13 delivered", "> ✓ passed")
        change(sandbox(user), SHOP, "status", gitJobStatus="Failed")
        await user.sees("1 finding", "git-job-failed", "✗ 6 failing (+6)", "7 delivered (-6)")
        assert "> ✓ passed" in user.text, "the cursor has stayed on its row"
        await user.press("g", "> ✗ confirmed")
        change(sandbox(user), SHOP, "status", gitJobStatus="Current")
        await user.sees("> ✓ gone", "no longer found on fleet-default/shop", "✗ 0 failing")
        await user.press("6", "git-job-failed is gone")

    drive(demo(whole_library, "healthy"), script, (100, 24))


def test_a_screen_that_was_busy_skips_to_the_newest_picture(settings):
    async def script(user):
        await user.sees("2 findings", "as of")
        shown = []
        user.app.watch(user.app, "triage", lambda state: shown.append(state.verdict), init=False)
        for name, verdict in (("shop", "1 finding"), ("platform", "found nothing")):
            change(sandbox(user), SHOP._replace(name=name), "spec", paused=False)
            # Nothing is awaited here, so the screen stands still.
            wait_for(lambda verdict=verdict: verdict in user.app.watching._state.verdict, verdict)
        await user.until(lambda: shown)
        assert "found nothing" in shown[0]

    drive(demo(settings, "repo-paused"), script)


def test_a_rule_fires_when_its_time_comes_and_an_agent_is_seen_to_return(whole_library):
    clock = SimulatedClock(NOW)

    async def script(user):
        await user.sees("as of")
        box = sandbox(user)
        last_seen = format_time(NOW - timedelta(minutes=34))
        change(box, EDGE, "status", agent={"lastSeen": last_seen}, note="no heartbeat")
        await user.press("2", "34m ago", "4 Ready")
        clock.sleep(90)
        await user.sees("1 Silent", "cluster-offline")
        change(box, EDGE, "status", agent={"lastSeen": format_time(clock.now())})
        await user.sees("4 Ready")
        await user.press("6", "The agent checks in again")

    drive(demo(whole_library, "healthy-management-only", clock=clock), script, (100, 24))


def test_a_finding_that_can_no_longer_be_checked_is_not_called_gone(whole_library):
    async def script(user):
        await user.sees("> ✗ confirmed", "git-job-failed", "as of")
        sandbox(user).forbid(GITREPOS)
        await user.press("r", "> ? unknown", "could not be checked on")
        assert "gone" not in user.text

    drive(demo(whole_library, "git-job-failed"), script)


@pytest.mark.parametrize(
    ("incident", "unreadable", "trend"),
    [("agent-not-applying", BUNDLES, "0 delivered"), ("cluster-offline", CLUSTERS, "9 delivered")],
)
def test_nothing_recovers_by_becoming_unreadable(whole_library, incident, unreadable, trend):
    async def script(user):
        await user.sees("as of", incident)
        sandbox(user).forbid(unreadable)
        await user.press("r", "> ? unknown", trend)
        assert "gone" not in user.text
        await user.press("5", "Could not check: forbidden")

    drive(demo(whole_library, incident), script, (120, 24))


def test_a_finding_behind_a_new_commit_is_only_gone_once_that_has_passed(whole_library):
    async def script(user):
        await user.sees("> ✗ confirmed", "git-job-failed", "as of")
        running = [{"type": "Reconciling", "status": "True", "lastUpdateTime": format_time(NOW)}]
        change(sandbox(user), SHOP, "status", gitJobStatus="InProgress", conditions=running)
        await user.sees("> ? unknown", "Its delivery was not", "1 earlier finding may still")
        change(sandbox(user), SHOP, "status", gitJobStatus="Current", commit="a1b2c3d4" * 5)
        await user.sees("> ✓ gone")

    drive(demo(whole_library, "git-job-failed"), script, (160, 24))


def test_enter_leads_from_a_source_to_the_pod_and_its_log_follows(whole_library):
    async def script(user):
        await user.press("5", "> ✗ failed     shop", "2/3", "1 cluster failed at ready: edge-3")
        await user.press("enter", "Deployments > shop", "1 failed, 5 delivered", "a1b2c3d4")
        await user.press("enter", "shop-web on edge-3", "> ✗ ImagePullBackOff", "is waiting")
        await user.sees("Events", "ago, Failed: Failed to pull image")
        await user.press("enter", "--context edge-3 -n shop logs", "following")
        pod = sandbox(user, "edge-3").find("pods", "shop")[0]["metadata"]["name"]
        sandbox(user, "edge-3").set_log("shop", pod, "web", [LogLine(NOW, "a new line")])
        await user.sees("a new line")
        await user.press("escape f", "Next: Fix the workload")

    drive(demo(whole_library, "workload-not-ready"), script, (80, 48))


def test_kinds_open_by_name_or_short_name_and_rows_show_their_finding(whole_library):
    async def script(user):
        await user.press("2", "edge-3   2m ago     4/4      workload-not-ready")
        await user.press("o p o d s enter", "pods on edge-3", "ImagePullBackOff")
        await user.press("colon b d enter", "13 BundleDeployments", "shop-web             edge-3")
        await user.press("colon g i t r e p o s enter", "2 GitRepos: 1 failed, 1 delivered")
        await user.press("y", "kind: GitRepo", "following")
        change(sandbox(user), SHOP, "metadata", labels={"seen": "while-open"})
        await user.sees("seen: while-open")
        await user.press("escape colon h o enter", "Nothing was found")

    drive(demo(whole_library, "workload-not-ready"), script)


def test_a_rollout_is_paused_from_its_row_and_the_timeline_has_the_night(whole_library):
    async def script(user):
        await user.press("5", "badc0de5")
        await user.press("a", "> pause-rollout", "GitRepo fleet-default/shop")
        await user.press("enter")
        await user.next_until("enter review")
        await user.press("enter", "not applied yet")
        await user.press("a down enter", "Resolved")
        await user.press("escape", "badc0de5 paused")
        box = sandbox(user)
        box.remove(Ref(BUNDLE_DEPLOYMENTS, box.peek(EDGE)["status"]["namespace"], "shop-api"))
        await user.press("6", "Fleet fetched commit badc0de5", "fleetmedic ran pause-rollout")
        await user.sees("Changed: spec.paused", "shop-api on edge-2", "the agent uninstalls it")
        await user.press("1 colon r e s u m e enter", "choose the object", "Cluster fleet-default/")

    drive(demo(whole_library, "pause-rollout"), script, (120, 30))


def test_a_teams_finding_on_a_cluster_without_fleet_stands_alone(tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "odd-map.yaml").write_text(
        "format: 1\nid: odd-map\ntitle: Odd\nsummary: Odd.\ntarget: configmaps\n"
        "detect: {where: [{field: data.odd, is: set}], evidence: It is odd.}\n"
        "steps: [{id: a, explain: A}]"
    )
    (tmp_path / "scenarios" / "odd-map.yaml").write_text(
        "format: 1\ntitle: Odd\ninstallation: none\nmanagement: {objects: [{apiVersion: v1,"
        " kind: ConfigMap, metadata: {name: a, namespace: b}, data: {odd: x}}]}"
    )

    async def script(user):
        await user.sees("odd-map", "as of")
        assert "unknown" not in user.text and "Choose a scenario" not in user.text

    drive(demo(Settings(Flags(runbooks=(tmp_path,))), "odd-map"), script)


def test_the_mouse_works_on_tabs_and_keys(settings):
    async def script(user):
        await user.click("5 Deployments", "2 sources")
        await user.click("y yaml", "kind: GitRepo")
        await user.click("esc back", "2 sources")
        await user.click("1 Triage", "2 findings")
        await user.click("enter open", "enter next")
        await user.click("enter next", "Yes:")

    drive(demo(settings, "repo-paused"), script)


def test_the_theme_is_chosen_from_the_commands(settings):
    async def script(user):
        await user.press("colon t h e m e enter", "config file")
        await user.press("l i g h t enter")
        await user.until(lambda: user.app.theme == "fleetmedic-light")

    drive(demo(settings, "repo-paused"), script)
