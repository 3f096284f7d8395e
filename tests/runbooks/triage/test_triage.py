"""Causes before symptoms, what stays unchecked, and downstream contexts."""

import threading
from collections import Counter
from dataclasses import replace

import pytest

from kube.errors import Unreachable
from kube.sandbox import Sandbox
from runbooks import engine
from runbooks.engine.headless import Headless
from runbooks.triage import triage


def marked(resource, mark, rule="", more=""):
    """A runbook for the objects of a Fleet kind that have a label."""
    where = f"[{{field: metadata.labels.{mark}, is: set}}]"
    return (
        f"target: {resource}.fleet.cattle.io\n{more}\nsteps: [{{id: a, explain: A}}]\n"
        f"detect: {{where: {where}, evidence: Marked., {rule}}}"
    )


def marking(*marks, more=""):
    objects = (
        f"{{kind: {kind}, metadata: {{name: '{name}', labels: {{{mark}: x}}}}}}"
        for kind, name, mark in marks
    )
    return f"management: {{objects: [{', '.join(objects)}]}}\n{more}"


def look(shop, **clusters):
    session = shop.session()
    return triage(replace(session.clusters, **clusters), session.catalog)


def found(report):
    return [(each.runbook.id, each.target.name) for each in report.findings]


def test_symptoms_fold_into_their_cause_and_others_stand(shop):
    shop.runbook(marked("clusters", "root", more="causes: [a-symptom]"), id="z-cause")
    shop.runbook(marked("bundledeployments", "leaf"), id="a-symptom")
    shop.scenario(marking(("Cluster", "edge-[12]", "root"), ("BundleDeployment", "shop-*", "leaf")))
    report = look(shop)
    assert found(report) == [
        *(("z-cause", "edge-1"), ("z-cause", "edge-2")),
        *(("a-symptom", "shop-api"), ("a-symptom", "shop-web")),
    ]
    assert report.findings[0].explains == {"a-symptom": 2}
    assert [(len(row.findings), row.impact) for row in report.rows] == [
        (2, "2 clusters, 5 bundles"),
        (2, "1 cluster, 2 bundles"),
    ]


def test_runbooks_that_cause_each_other_do_not_both_vanish(shop):
    shop.runbook(marked("clusters", "x", more="causes: [two]"), id="one")
    shop.runbook(marked("clusters", "x", more="causes: [one]"), id="two")
    shop.scenario(marking(("Cluster", "edge-1", "x")))
    assert found(look(shop)) == [("one", "edge-1")]


def guess(confirmed):
    probe = "probes: {pods: {list: pods, side: downstream}}\ncauses: [silent]"
    return marked("clusters", "x", f"confirm: [{{{'some' if confirmed else 'none'}: pods}}]", probe)


def silent_cluster(shop, contexts):
    shop.runbook(marked("clusters", "x"), id="silent")
    shop.runbook(guess(True), id="true-cause")
    shop.runbook(guess(False), id="wrong-guess")
    shop.scenario(marking(("Cluster", "edge-1", "x"), more=f"contexts: {contexts}"))


def test_rival_guesses_are_one_finding(shop):
    silent_cluster(shop, [])
    (finding,) = look(shop).findings
    assert (finding.runbook.id, finding.could_be) == ("silent", ["true-cause", "wrong-guess"])


def test_a_downstream_context_decides_between_them(shop):
    silent_cluster(shop, ["edge-3", "edge-1"])
    (finding,) = look(shop).findings
    assert (finding.runbook.id, finding.confidence) == ("true-cause", "confirmed")


def test_a_dead_context_delays_no_other(shop):
    silent_cluster(shop, ["edge-2", "edge-1"])
    judged = threading.Event()

    def hang(_):
        assert judged.wait(30)
        raise Unreachable("unreachable: no answer")

    def watch(report):
        if ("true-cause", "edge-1") in found(report):
            judged.set()

    shop.simulation.downstream["edge-2"].get = hang
    session = shop.session()
    report = triage(session.clusters, session.catalog, watch)
    assert [x.downstream for x in report.unchecked if "edge-2 was not used: unr" in x.reason] == [
        True
    ]


def test_a_missing_context_is_listed_and_is_not_exit_3(shop):
    shop.runbook(
        "target: clusters.fleet.cattle.io\nprobes: {pods: {list: pods, side: downstream}}\n"
        "detect: {where: [{none: pods}], evidence: None.}\nsteps: [{id: a, explain: A}]"
    )
    shop.scenario("contexts: [edge-2]")
    report = look(shop)
    (reason,) = (each.reason for each in report.unchecked if each.runbook == "case")
    assert reason == "no downstream context for fleet-default/edge-1, fleet-default/edge-3"
    assert (report.exit_code, "case" in report.clear) == (0, False)


def test_what_is_forbidden_is_never_clear(shop):
    shop.runbook(marked("gitrepos", "x"))
    shop.scenario("management: {forbid: [gitrepos.fleet.cattle.io]}")
    report = look(shop)
    assert (report.exit_code, report.findings, "case" in report.clear) == (3, [], False)


def test_a_broken_runbook_file_is_an_unmade_check(shop):
    session = shop.session()
    shop.runbook("target: pods")
    report = triage(session.clusters, shop.catalog)
    assert (report.exit_code, report.unchecked[0].runbook) == (3, "case")


def test_a_cluster_without_fleet_is_not_a_healthy_one(shop):
    shop.scenario("installation: none")
    report = look(shop)
    assert (report.exit_code, report.clear) == (3, [])
    assert "Fleet is not installed" in report.unchecked[0].reason


def test_one_workspace(shop):
    shop.runbook(marked("bundledeployments", "x"))
    shop.scenario(marking(("BundleDeployment", "fleet-agent-*", "x")))
    assert found(look(shop, workspace="fleet-local")) == [("case", "fleet-agent-local")]
    assert look(shop, workspace="fleet-local").here.workspace == "fleet-local"


@pytest.mark.parametrize("namespace", ["fleet-defualt", "cattle-fleet-system"])
def test_a_namespace_that_is_no_workspace_is_not_a_healthy_one(shop, namespace):
    shop.runbook(marked("clusters", "x"))
    shop.scenario(marking(("Cluster", "edge-1", "x")))
    report = look(shop, workspace=namespace)
    assert (report.exit_code, report.clear) == (3, [])
    assert f"{namespace} has no Cluster" in report.unchecked[0].reason
    session = shop.session()
    session = replace(session, clusters=replace(session.clusters, workspace=namespace))
    assert engine.start(session, Headless(), "case")[0].ended.outcome.exit_code == 3


def test_only_the_librarys_runbooks_are_counted_as_clear(shop):
    shop.runbook(marked("clusters", "x"))
    shop.scenario(marking())
    clear = look(shop).clear
    assert "case" in clear and "unexplained" not in clear


class Counting:
    """A Reader that counts its reads."""

    def __init__(self, reader):
        self.reader, self.asked, self.lock = reader, Counter(), threading.Lock()

    def __getattr__(self, name):
        found = getattr(self.reader, name)

        def counted(*arguments, **options):
            with self.lock:
                self.asked[name] += 1
            return found(*arguments, **options)

        return counted if callable(found) else found


def test_requests_do_not_grow_with_failing_clusters(shop):
    def requests(clusters):
        copies = (
            f"{{like: Cluster/edge-1, metadata: {{name: c{n}}}, spec: {{clientID: c{n}}},"
            f" status: {{agent: {{lastSeen: now-3h}}}}}}"
            for n in range(clusters)
        )
        sandbox = shop.scenario(
            f"contexts: []\nmanagement: {{objects: [{', '.join(copies)}]}}"
        ).management
        counting = Counting(sandbox)
        assert len(look(shop, management=counting).findings) == clusters
        assert counting.asked["find"]
        return counting.asked

    assert requests(60) == requests(120)


def test_the_cap_on_single_reads_names_what_it_left_out(shop, monkeypatch):
    monkeypatch.setattr("runbooks.triage.scan.SINGLE_READS", 2)
    shop.runbook(
        "target: clusters.fleet.cattle.io\nsteps: [{id: a, explain: A}]\n"
        "probes: {own: {list: secrets, namespace: '{{ target.status.namespace }}'}}\n"
        "detect: {where: [{some: own, where: [{field: type, equals: odd}]}], evidence: Odd.}",
        id="many-reads",
    )
    shop.scenario("contexts: []")
    [reason] = [each.reason for each in look(shop).unchecked if each.runbook == "many-reads"]
    assert "at most 2 single reads of secrets, and left out fleet-default/edge-" in reason
    assert "fleetmedic run many-reads --target NAMESPACE/NAME" in reason


def test_contexts_that_do_not_answer_are_one_line(shop):
    dead = [Sandbox(f"dead-{number}") for number in range(5)]
    for each in dead:
        each.unreachable = True
    [line] = [each for each in look(shop, downstream=dead).unchecked_by_reason if "dead-" in each]
    assert line.startswith("5 contexts were not used (dead-0, dead-1, dead-2 and 2 more)")
