"""What a trainee can see in the console before the diagnosis."""

from contextlib import suppress

from kube.objects import is_object, ref_of
from runbooks.browsing.objects import Objects
from runbooks.browsing.sheets import Look
from runbooks.core.errors import Unknown
from runbooks.core.names import CLUSTERS
from runbooks.core.paths import items_of
from runbooks.live.judge import Judge
from runbooks.live.picture import Picture
from runbooks.live.timeline import Timeline
from runbooks.probes.view import View


def withheld_look(drill):
    clusters = drill.session.clusters
    picture = Picture(*Judge(clusters, drill.session.catalog, "", ()).judge_all(), {}, [], [], [])
    return Look(View(clusters, clusters.read()), picture, Timeline(drill.session.journal.path), {})


def listed(look, resource, cluster):
    """With `:` or `o`, and with `o` on each namespace."""
    namespaces = Objects("namespaces", cluster).sheet(look).rows
    for namespace in ["", *(each.ref.name for each in namespaces)]:
        yield from (each.ref for each in Objects(resource, cluster, namespace).sheet(look).rows)


def wanted(reading):
    if reading.kind == "log":
        return [("pods", reading.namespace, reading.arguments[1])]
    return [ref_of(each) for each in items_of(reading.value) if is_object(each)]


def test_the_evidence_of_every_drill_is_in_the_browser_and_its_verdict_is_not(curriculum, unplayed):
    missing = []
    for drill in (unplayed(each) for each in curriculum.singles if not each.is_healthy):
        look, offered = withheld_look(drill), drill.kinds
        assert not look.picture.report.findings and not look.picture.report.notices
        places = {"management": None}
        for row in Objects(CLUSTERS).sheet(look).rows:
            with suppress(Unknown):
                places.setdefault(look.reader(row.obj).endpoint.context, row.obj)
        readings = drill.situation.faults[0].finding.readings
        assert readings
        for reading in readings:
            context = reading.endpoint.context
            for ref in wanted(reading):
                is_offered = ref[0] in offered and (
                    context == "management" or not ref[0].endswith(".cattle.io")
                )
                if not (
                    is_offered
                    and context in places
                    and ref in listed(look, ref[0], places[context])
                ):
                    missing.append((drill.incident.name, context, ref))
    assert not missing


def test_the_kinds_on_offer_are_no_clue(curriculum, unplayed):
    assert len({tuple(unplayed(each).kinds) for each in curriculum.singles}) == 1
