"""An open console sees every moment, so a state that passes in a second must raise no finding."""

import threading

from runbooks.core.config import Flags
from runbooks.live.monitor import Monitor
from tests.fleet.faults import workload
from tests.fleet.lab.installation import CLUSTER, config_map
from tests.fleet.test_gitrepos import forget
from tui.settings import Settings

NAME, BUNDLE = "daily", "daily-app"


def test_everyday_work_raises_no_finding_at_any_moment(fleet, medic):
    flags = Flags(kubeconfig=str(fleet.kubeconfig), downstream=(CLUSTER,), read_only=True)
    session, pictures = Settings(flags).session(), []
    monitor = Monitor(session.clusters, session.catalog)
    publish = (None, lambda picture, _: pictures.append(picture))
    threading.Thread(target=monitor.run, args=publish, daemon=True).start()
    try:
        fleet.wait(lambda: pictures, "the first picture")
        everyday_work(fleet, medic)
        counts = pictures[0].standing.counts
        fleet.wait(lambda: pictures[-1].standing.counts == counts, "the picture of the start")
    finally:
        monitor.close()
    found = {(x.group, *x.statements) for each in pictures for x in each.report.findings}
    assert not found
    assert any(each.standing.counts["progressing"] for each in pictures)


def everyday_work(fleet, medic):
    def push(files):
        return fleet.git.commit(NAME, files)

    first = fleet.add_gitrepo(NAME, workload(NAME), paths=["app", "more*"], pollingInterval="3s")
    fleet.wait_until_deployed(BUNDLE, first)
    fleet.wait_until_deployed(BUNDLE, push(workload(NAME, "registry.fleet.test/web:2")))
    fleet.wait_until_deployed(f"{NAME}-more", push({"more/main.yaml": config_map("more", a="1")}))
    fleet.patch("gitrepos", NAME, {"spec": {"forceSyncGeneration": 1}})
    fleet.wait(lambda: fleet.deployment(BUNDLE)["status"].get("syncGeneration") == 1, "the sync")
    target = f"--target=GitRepo/fleet-default/{NAME}"
    medic.command("run", "pause-rollout", target, "--headless", "--approve=pause", expect=(0,))
    held = push(workload(NAME, "registry.fleet.test/web:3"))
    fleet.wait(lambda: held in str(fleet.get("bundles", BUNDLE)["metadata"]), "the held commit")
    medic.command("run", "resume-rollout", target, "--headless", "--approve=resume", expect=(0,))
    fleet.wait_until_deployed(BUNDLE, held)
    forget(fleet, NAME)
