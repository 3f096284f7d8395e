"""`upgrade-check`, with a team's risks, so that the built-in ones can grow under these tests."""

from textwrap import dedent

import pytest
from packaging.version import Version

from kube.sandbox import Sandbox
from runbooks.catalog import Catalog
from runbooks.core.names import BUNDLE_DEPLOYMENTS, BUNDLES
from runbooks.core.releases import fleet_releases, has_fix, rancher_releases, series_of
from runbooks.core.versions import in_ranges
from runbooks.format.common import listed
from runbooks.simulation import find_scenarios
from tests.harness.cli import fleetmedic
from tui.settings import Settings

RISKS = """
format: 1
probes:
  policy: {get: configmaps, namespace: "{{ target.metadata.namespace }}", name: policy}
risks:
  - id: label-breaks
    title: A label stops the deployment
    target: gitrepos.fleet.cattle.io
    fleet: ">=0.14.0,<0.14.3"
    fixed_in: 0.14.3
    where: [{field: metadata.labels.team, is: set}, {none: policy}]
    evidence: "Its note is: {{ target.metadata.annotations.note }}"
    effect: Nothing is deployed.
    do: Remove the label.
    commands: ["{{ kubectl }} label gitrepo {{ target.metadata.name }} team-"]
"""
LABELLED = """
management:
  objects:
    - kind: GitRepo
      metadata:
        name: shop
        labels: {team: web}
        annotations: {note: "*bold* password=sesame-7f3a"}
"""
REAL_SESSION = Settings.session
ALONE = "installation: {fleet: 0.13.4, rancher: none}\n"


@pytest.fixture
def check(simulate, tmp_path):
    (folder := tmp_path / "team" / "risks").mkdir(parents=True)
    (folder / "team.yaml").write_text(RISKS)

    def run(to, changes="", *options, based_on="healthy"):
        simulation = simulate(based_on, changes)
        done = fleetmedic("upgrade-check", "--to", to, "--runbooks", folder.parent, *options)
        assert not any(each.writes for each in simulation.sandboxes.values())
        return done

    run.file = folder / "team.yaml"
    return run


def test_a_risk_names_its_objects_and_the_patch_to_prefer(check):
    done = check("v0.14.1", ALONE + LABELLED, "-o", "json")
    assert (done.code, done.json["from"], done.json["to"]) == (1, "0.13.4", "0.14.1")
    [risk] = done.json["risks"]
    assert (risk["id"], risk["action"]) == ("label-breaks", "Remove the label.")
    assert risk["objects"] == [{"kind": "GitRepo", "namespace": "fleet-default", "name": "shop"}]
    assert "fixed in Fleet 0.14.3 (comes with Rancher 2.13.3)" in risk["effect"]
    assert risk["commands"][0].endswith("label gitrepo shop team-")
    assert (done.json["path"], done.json["prefer"]) == (["0.14.1"], "0.14.3")


@pytest.mark.parametrize(
    ("to", "changes"),
    [
        ("0.14.1", ALONE),
        ("0.14.3", ALONE + LABELLED),
        ("0.13.9", ALONE + LABELLED),
        ("0.14.2", ALONE.replace("0.13.4", "0.14.0") + LABELLED),
    ],
    ids=["no such object", "fixed", "not yet there", "happens already"],
)
def test_a_risk_that_would_not_hit_is_not_listed(check, to, changes):
    done = check(to, changes)
    assert (done.code, "No risk found" in done.out) == (0, True), done.out


@pytest.mark.parametrize("output", ["table", "json", "markdown"])
def test_text_from_the_cluster_stays_text_and_keeps_no_secret(check, output):
    done = check("0.14.1", ALONE + LABELLED, "-o", output)
    assert "sesame" not in done.out
    assert ("\\*bold\\*" if output == "markdown" else "*bold*") in done.out


@pytest.mark.parametrize("limited", [True, False])
def test_a_release_is_named_only_if_it_brings_the_risk(check, limited):
    if not limited:
        check.file.write_text(RISKS.replace('    fleet: ">=0.14.0,<0.14.3"\n', ""))
    said = check("0.14.1", ALONE + LABELLED).out
    assert ("Nothing is deployed" in said, "With Fleet 0.14.1:" in said) == (True, limited)


def test_each_large_list_is_read_once(check, monkeypatch):
    listed, find = [], Sandbox.find

    def counted(sandbox, resource, *where, **options):
        listed.append((sandbox.endpoint.context, resource))
        return find(sandbox, resource, *where, **options)

    monkeypatch.setattr(Sandbox, "find", counted)
    check("0.16", ALONE)
    assert [listed.count(("management", x)) for x in (BUNDLES, BUNDLE_DEPLOYMENTS)] == [1, 1]


def test_what_could_not_be_checked_is_never_no_risk(check):
    done = check("0.14.1", f"{ALONE}{LABELLED}  forbid: [configmaps]")
    assert (done.code, "No risk" in done.out) == (3, False)
    assert "label-breaks" in done.out.partition("Could not check")[2]


def test_without_the_running_version_it_cannot_tell(check):
    done = check("0.16", "management: {forbid: [pods, deployments.apps]}", "-o", "json")
    assert (done.code, done.json["from"], done.json["risks"]) == (3, None, [])


def test_a_broken_file_of_risks_is_named_and_is_never_no_risk(check):
    check.file.write_text(RISKS.replace("none: policy", "none: polcy"))
    done = check("0.14.1", ALONE + LABELLED)
    assert (done.code, "Did you mean `policy`" in done.err) == (3, True)
    linted = fleetmedic("lint", check.file)
    assert (linted.code, "team.yaml:11" in linted.out) == (1, True), linted.out


def test_rancher_skips_no_series_and_a_risk_on_the_way_counts(check):
    check.file.write_text(RISKS.replace("<0.14.3", "<0.15.0").replace("in: 0.14.3", "in: 0.15.0"))
    done = check("2.14.1", LABELLED, "-o", "json")
    first, second, last = done.json["path"]
    assert [series_of(first), series_of(second), last] == ["2.12", "2.13", "2.14.1"]
    assert second == max((x for x in rancher_releases() if series_of(x) == "2.13"), key=Version)
    assert (done.json["to"], done.json["prefer"]) == ("0.15.1", None)
    assert second in done.json["risks"][0]["release"]


def test_fleet_on_its_own_has_a_step_only_if_a_risk_needs_it(check):
    check.file.write_text(RISKS.replace(',<0.14.3"\n    fixed_in: 0.14.3', '"\n    via: "0.14"'))
    assert check("0.15.0", ALONE, "-o", "json").json["path"] == ["0.15.0"]
    step, last = check("0.15.0", ALONE + LABELLED, "-o", "json").json["path"]
    assert (series_of(step), last) == ("0.14", "0.15.0")


def test_either_products_version_names_the_release(check):
    assert check("0.14.3", "", "-o", "json").json["to_rancher"] == "2.13.3"
    assert check("0.16", "", "-o", "json").json["to_rancher"].startswith("2.15.")
    alone = check("2.13.3", ALONE, "-o", "json").json
    assert (alone["to"], alone["to_rancher"], alone["path"]) == ("0.14.3", None, ["0.14.3"])


@pytest.mark.parametrize(
    ("to", "said"),
    [
        ("latest", "is not a version. Give a version of Fleet from 0.9.0 to"),
        ("0.99", "does not know Fleet 0.99. Give a version"),
        ("0.9.7", "does not know Fleet 0.9.7. It knows 0.9.0, 0.9.1"),
        ("2.12.99", "It knows 2.12.0, 2.12.1"),
        ("0.12.6", "is a downgrade from Fleet 0.13.4. Choose a later one, such as 0.13."),
        ("0.13.4", "is what runs here"),
    ],
)
def test_a_version_that_cannot_be_checked_is_refused_with_those_that_can(check, to, said):
    done = check(to, ALONE)
    assert (done.code, done.out) == (2, "")
    assert said in " ".join(done.err.split())


@pytest.mark.parametrize(("to", "fixed"), [("0.12.5", False), ("0.12.6", True), ("0.14", True)])
def test_it_lists_the_findings_that_the_release_ends(check, to, fixed):
    running = "installation: {fleet: 0.12.4, rancher: none}"
    fixes = check(to, running, "-o", "json", based_on="bundle-hash-mismatch").json["fixes"]
    found = [(each["id"], each["objects"][0]["name"]) for each in fixes]
    assert found == [("bundle-hash-mismatch/agent-bug", "shop-web")] * fixed


def test_a_fix_on_one_branch_is_not_on_the_next():
    later = {"0.13.0": False, "0.13.1": True, "0.11.14": False, "0.16.0": True}
    assert {each: has_fix(each, ["0.12.6", "0.13.1"]) for each in later} == later
    assert not has_fix("0.13.5", ["0.12.6", "0.14.0"])


def test_a_snapshot_has_what_the_risks_read(simulate, check, tmp_path):
    simulate("healthy", ALONE + LABELLED)
    team = ("--runbooks", check.file.parent.parent)
    assert fleetmedic("snapshot", tmp_path / "fleet.gz", *team).code == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Settings, "session", REAL_SESSION)
        done = fleetmedic("upgrade-check", "--to=0.14.1", "--from", tmp_path / "fleet.gz", *team)
    assert (done.code, "Could not check" in done.out) == (1, False), done.out


def test_a_scenario_tests_a_teams_risk(check):
    (folder := check.file.parent.parent / "scenarios").mkdir()
    for name, code in {"shop": 0, "platform": 1}.items():
        expect = f"""
            expect:
              upgrades: [{{to: 0.14.1, risks: {{label-breaks: [fleet-default/{name}]}}}}]
        """
        (folder / "risk.yaml").write_text(f"format: 1\ntitle: T\n{ALONE}{LABELLED}{dedent(expect)}")
        assert fleetmedic("test", folder / "risk.yaml").code == code


@pytest.mark.parametrize(("version", "noticed"), [("0.13.99", True), ("0.13.4", False)])
def test_triage_says_when_fleet_is_newer_than_it_knows(simulate, version, noticed):
    simulate("healthy", f"installation: {{fleet: {version}, rancher: none}}")
    done = fleetmedic("triage")
    assert (done.code, "is newer than the releases" in " ".join(done.out.split())) == (0, noticed)


@pytest.mark.parametrize("name", [x for x in find_scenarios() if x.startswith("healthy")])
def test_a_healthy_installation_has_no_risk(simulate, name):
    is_newest = simulate(name).scenario.installation.fleet == fleet_releases()[-1]
    done = fleetmedic("upgrade-check", "--to", fleet_releases()[-1], "-o", "json")
    assert done.code == 2 if is_newest else done.json["risks"] == []


def test_each_built_in_fix_is_a_release_that_is_outside_the_bugs_versions():
    catalog = Catalog()
    rows = [case for entry in catalog for case in entry.runbook.cases]
    for row in (*rows, *(risk for risk, _ in catalog.risks.rows)):
        fixes = listed(row.fixed_in)
        assert fixes == [each for each in fleet_releases() if each in fixes], row.id
        assert len(set(map(series_of, fixes))) == len(fixes), row.id
        affected = [each for each in fleet_releases() if in_ranges(each, listed(row.fleet))]
        assert not [each for each in affected if has_fix(each, fixes)], row.id
