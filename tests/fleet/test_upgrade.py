"""Fleet is upgraded with Helm, and what `upgrade-check` said beforehand is what happens."""

import io
import json
import secrets
import tarfile

import pytest
import yaml

from tests.fleet import faults, outages, proofs
from tests.fleet.causes.sources import chart_repository
from tests.fleet.lab import programs, samples
from tests.fleet.lab.ageing import let_time_pass
from tests.fleet.lab.installation import (
    CLUSTER,
    LOCAL_SYSTEM,
    SYSTEM,
    Installation,
    config_map,
    core_object,
    field,
    messages,
)
from tests.fleet.lab.medic import Medic
from tests.fleet.lab.network import EDGE, GIT, HOSTS

OLDEST, MIDDLE, NEWEST = programs.VERSIONS
ENFORCE = "pod-security.kubernetes.io/enforce"
UNRESTRICTED, UNANCHORED = "helm-login-not-sent", "helm-login-pattern-anchored"
LABELS, OFFLINE, DASHES = "pod-security-labels-ignored", "agent-offline", "chart-cut-at-dashes"


@pytest.fixture(params=(OLDEST, MIDDLE))
def fleet(request):
    """The Fleet to start from, with `shop` deployed. Runbooks are run on the middle one."""
    for version in (request.param, MIDDLE, NEWEST):
        if reason := programs.obstacle(version):
            pytest.skip(reason)
    failures = request.session.testsfailed
    with Installation(request.param) as fleet:
        fleet.install()
        fleet.register()
        fleet.deploy_shop()
        fleet.wait_until_settled()
        yield fleet
        passed = request.session.testsfailed == failures
        test = request.node.originalname
        proofs.record(f"test_upgrade::{test}", MIDDLE, fleet.proved if passed else ())
        if not passed:
            samples.save(fleet, f"failed-{test}")


def risks(fleet, version, *, expect=(0, 1)):
    """The names of the objects that each risk hits."""
    options = ("--to", version, "-o", "json", *fleet.downstream_flags)
    check = json.loads(Medic(fleet).command("upgrade-check", *options, expect=expect))
    assert check["from"] == fleet.version.removeprefix("v")
    return {risk["id"]: {each["name"] for each in risk["objects"]} for risk in check["risks"]}


def planted_risks(fleet, version):
    found = risks(fleet, version)
    return {x: found[x] for x in (UNRESTRICTED, UNANCHORED, LABELS, OFFLINE, DASHES) if x in found}


def wait_for_agent(fleet, cluster, namespace=SYSTEM):
    fleet.wait(lambda: fleet.versions(cluster, namespace) == {fleet.version}, "the new agent")


def private_chart(fleet, name, *, by_url=False, **spec):
    """A GitRepo whose chart needs a login, named by its archive's URL or by its repository."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, text in {
            "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
            "web/templates/main.yaml": config_map(name, a="1"),
        }.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    url = chart_repository(fleet, name, packed.getvalue())
    fleet.git.passwords[f"{name}-charts"] = "deploy:right"
    fleet.create(faults.login(name, "right"))
    helm = {"chart": f"{url}/web-1.0.0.tgz"} if by_url else {"repo": url, "chart": "web"}
    files = {"app/fleet.yaml": yaml.safe_dump({"helm": helm})}
    fleet.add_gitrepo(name, files, helmSecretName=name, **spec)


def labels_as_option(name, level):
    return faults.app(name, defaultNamespace=name, namespaceLabels={ENFORCE: level})


def labels_in_manifest(name, level):
    namespace = core_object("Namespace", name)
    namespace["metadata"]["labels"] = {ENFORCE: level}
    namespace["metadata"]["annotations"] = {"helm.sh/resource-policy": "keep"}
    files = faults.app(name, defaultNamespace=name, helm={"takeOwnership": True})
    return files | {"app/namespace.yaml": yaml.safe_dump(namespace)}


def enforced(fleet, name):
    return fleet.downstream.api.get("namespaces", "", name)["metadata"]["labels"].get(ENFORCE)


def touch(fleet, name):
    return fleet.git.commit(name, {"app/notes.txt": secrets.token_hex(4)})


def plant(fleet):
    """Each risk twice. The advice is followed only for the twin that ends in `-advised`."""
    for twin in ("left", "advised"):
        private_chart(fleet, f"login-{twin}", by_url=True)
        private_chart(fleet, f"pattern-{twin}", helmRepoURLRegex=GIT)
        fleet.add_gitrepo(f"labels-{twin}", labels_as_option(f"labels-{twin}", "baseline"))
    # Fleet's own hook finds the pattern for this one.
    private_chart(fleet, "migrated")
    script = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ruler}\n"
    script += "data:\n  run.sh: |\n    # --------\n    true\n"
    fleet.add_gitrepo("ruler", faults.chart("ruler") | {"app/templates/main.yaml": script})
    for repo in fleet.list("gitrepos"):
        fleet.wait_until_deployed(f"{repo['metadata']['name']}-app")


def cut_off_agent(fleet):
    fleet.downstream.resolve([EDGE])
    fleet.downstream.restart(SYSTEM, "fleet-agent")
    outages.wait_for_agent_to_say(fleet, "no such host")


def reconnect_agent(fleet):
    fleet.downstream.resolve(HOSTS)
    fleet.downstream.restart(SYSTEM, "fleet-agent")
    wait_for_agent(fleet, fleet.downstream)


def follow_the_advice(fleet):
    reconnect_agent(fleet)
    pattern = "^" + fleet.git.url("").replace(".", r"\.")
    fleet.patch("gitrepos", "pattern-advised", {"spec": {"helmRepoURLRegex": pattern}})
    commit = fleet.git.commit("labels-advised", labels_in_manifest("labels-advised", "baseline"))
    options = ("--target", "fleet-default/login-advised", f"--set=pattern={pattern}")
    Medic(fleet).run("helm-login-unrestricted", *options, approve=["restrict-login"])
    fleet.wait_until_deployed("labels-advised-app", commit)
    fleet.wait_for_check_in()


def assert_only_the_twins_that_were_left_break(fleet):
    working = ("login-advised", "pattern-advised", "migrated", "ruler")
    commits = {name: touch(fleet, name) for name in working}
    commits["shop"] = fleet.change_shop()
    for name, files in (("labels-left", labels_as_option), ("labels-advised", labels_in_manifest)):
        commits[name] = fleet.git.commit(name, files(name, "restricted"))
    refused = {name: touch(fleet, name) for name in ("login-left", "pattern-left")}

    for name, commit in commits.items():
        fleet.wait_until_deployed(f"{name}-app", commit)
    fleet.wait(lambda: enforced(fleet, "labels-advised") == "restricted", "the new label")
    for name, commit in refused.items():
        fleet.wait(lambda name=name: "401" in messages(fleet.get("gitrepos", name)), "a refusal")
        assert not fleet.is_deployed(f"{name}-app", commit)
    assert enforced(fleet, "labels-left") == "baseline"
    assert field(fleet.get("gitrepos", "migrated"), "spec.helmRepoURLRegex")


def test_planted_risks(fleet):
    plant(fleet)
    if fleet.version == OLDEST:
        assert planted_risks(fleet, MIDDLE) == {}
        fleet.upgrade(MIDDLE)
        wait_for_agent(fleet, fleet.downstream)
        fleet.wait_until_settled()
    cut_off_agent(fleet)
    let_time_pass(fleet)
    assert planted_risks(fleet, NEWEST) == {
        UNRESTRICTED: {"login-left", "login-advised"},
        UNANCHORED: {"pattern-left", "pattern-advised"},
        LABELS: {"labels-left-app", "labels-advised-app"},
        OFFLINE: {CLUSTER},
    }
    # Only Fleet 0.15 has this bug, so the chart must come through this upgrade unharmed.
    assert planted_risks(fleet, "0.15")[DASHES] == {"ruler-app"}

    follow_the_advice(fleet)
    assert planted_risks(fleet, NEWEST) == {
        UNRESTRICTED: {"login-left"},
        UNANCHORED: {"pattern-left"},
        LABELS: {"labels-left-app"},
    }

    # There is one downstream cluster, so the agent that stays online is the local one.
    cut_off_agent(fleet)
    fleet.upgrade(NEWEST)
    wait_for_agent(fleet, fleet.management, LOCAL_SYSTEM)
    fleet.wait(lambda: not fleet.is_deployed(f"fleet-agent-{CLUSTER}"), "the new agent to wait")
    assert fleet.versions(fleet.downstream) == {MIDDLE}
    reconnect_agent(fleet)
    assert_only_the_twins_that_were_left_break(fleet)


def test_clean_installation(fleet):
    for version in programs.VERSIONS[programs.VERSIONS.index(fleet.version) + 1 :]:
        assert risks(fleet, version, expect=(0,)) == {}
        fleet.upgrade(version)
        wait_for_agent(fleet, fleet.management, LOCAL_SYSTEM)
        wait_for_agent(fleet, fleet.downstream)
        fleet.wait_until_deployed("shop-app", fleet.change_shop())
        fleet.wait_until_settled()
    assert Medic(fleet).triage() == []
