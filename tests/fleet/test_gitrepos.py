"""Every fault at once, each in its own GitRepo: triage must tell them apart."""

import json
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fleet import proofs
from tests.fleet.faults import FAULTS, interrupt_install
from tests.fleet.lab import samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import field, messages
from tests.fleet.lab.medic import Medic
from tests.fleet.lab.network import GIT, HTTP_PORT

AT_ONCE = 8


def cause(fleet, fault):
    def shows():
        bundle = f"{fault.name}-app"
        objects = fleet.get("gitrepos", fault.name), fleet.get("bundles", bundle)
        statuses = [field(each, "status") for each in (*objects, fleet.deployment(bundle))]
        return re.search(fault.symptom, json.dumps(statuses))

    play = fault.play(fleet, fault.name)
    next(play)
    fleet.wait(shows, f"the symptom of {fault.name}")
    return play


def cure(fleet, fault, play, findings):
    bundle = f"{fault.name}-app"
    assert not fleet.is_deployed(bundle)
    own = [each for each in findings if each["target"]["name"] in (fault.name, bundle)]
    assert [each["runbook"] for each in own] == [fault.runbook]
    assert not fault.cause or own[0]["cause"]["id"] == fault.cause
    stopped = Medic(fleet).trace(f"GitRepo/{fault.name}", expect=1)
    assert {(x["runbook"], x["stage"]) for x in stopped} == {(fault.runbook, own[0]["stage"])}

    target = "--target={namespace}/{name}".format(**own[0]["target"])
    by_hand = {fault.manual: lambda: next(play, None)} if fault.manual else {}
    proved = set()
    Medic(fleet, proved).run(fault.runbook, target, approve=fault.approve, by_hand=by_hand)
    fleet.wait_until_deployed(bundle)
    Medic(fleet).trace(f"GitRepo/{fault.name}", "--wait=30", expect=0)
    if not fault.manual:
        next(play, None)
    return proved


def remove(fleet, names):
    for name in names:
        fleet.delete("gitrepos", name)
    fleet.wait(lambda: not any(fleet.get("gitrepos", name) for name in names), "GitRepos to go")


def forget(fleet, name):
    """Leaves nothing for the next test that uses the same name."""
    remove(fleet, [name])
    bundle = f"{name}-app"
    fleet.wait(lambda: not (fleet.get("bundles", bundle) or fleet.deployment(bundle)), "it to go")
    fleet.wait(lambda: not fleet.downstream.api.get("configmaps", "default", name), "the uninstall")
    shutil.rmtree(fleet.git.directory / name)


@pytest.fixture(scope="module")
def cures(installations):
    """How the cure of each fault ended, as futures."""
    fleet = installations.healthy()
    faults = [each for each in FAULTS.values() if fleet.version in each.versions]
    try:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            plays = list(pool.map(lambda fault: cause(fleet, fault), faults))
            let_time_pass(fleet)
            samples.save(fleet, "gitrepo-faults")
            findings = Medic(fleet).findings()
            cures = {
                fault.name: pool.submit(cure, fleet, fault, play, findings)
                for fault, play in zip(faults, plays, strict=True)
            }
        samples.save(fleet, "gitrepo-faults-cured")
    finally:
        remove(fleet, [fault.name for fault in faults])
    return cures


@pytest.mark.parametrize("name", FAULTS)
def test_fault(installations, cures, name):
    if name not in cures:
        pytest.skip("this version does not have the fault")
    test = f"test_gitrepos::test_fault[{name}]"
    proofs.record(test, installations.version, ())
    proofs.record(test, installations.version, cures[name].result())


def test_git_outage(fleet, medic):
    def condition(kind):
        conditions = fleet.get("gitrepos", "shop")["status"]["conditions"]
        return next(each["status"] for each in conditions if each["type"] == kind)

    port = fleet.routes.pop((GIT, HTTP_PORT))
    fleet.wait(lambda: condition("GitPolling") == "False", "a poll to fail")
    time.sleep(60)
    assert ("git-job-failed", "shop") in medic.triage()
    fleet.routes[GIT, HTTP_PORT] = port
    fleet.wait(lambda: condition("GitPolling") == "True", "a poll to succeed")
    assert condition("Stalled") == str(fleet.version == "v0.16.1")
    assert medic.triage() == []
    let_time_pass(fleet)
    assert medic.triage() == []


def test_interrupted_install(fleet, medic):
    if fleet.version == "v0.16.1":
        pytest.skip("this version's agent recovers by itself")
    interrupt_install(fleet, "slow")
    fleet.wait(lambda: "still in use" in messages(fleet.deployment("slow-app")), "Helm to refuse")
    let_time_pass(fleet)
    samples.save(fleet, "helm-release-pending")
    assert medic.triage() == [("helm-release-pending", "slow-app")]

    def clear():
        fleet.downstream.api.delete("secrets", "default", "sh.helm.release.v1.slow-app.v1")

    medic.run("helm-release-pending", by_hand={"clear-revision": clear})
    fleet.wait_until_deployed("slow-app")
    remove(fleet, ["slow"])
