"""The sources with their clusters by stage, and the deliveries of one object."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from kube.objects import Object, Ref, place_of, ref_of
from runbooks.browsing.sheets import (
    Look,
    Row,
    Sheet,
    cluster_label,
    finding_cell,
    safe_text,
    state_cell,
)
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.names import BUNDLES
from runbooks.core.paths import dig
from runbooks.core.wording import count
from runbooks.fleet.progress import commit_of, running_commit
from runbooks.fleet.route import State
from runbooks.live.standing import WORST_FIRST, Position, worst
from runbooks.report.bars import bar
from runbooks.report.deliveries import STATE_TONES, states_text


@dataclass(frozen=True)
class Sources:
    """Each cluster has a Bundle for its agent, so delivered Bundles without a source are one row.

    With `only_bundles`, they are what is listed.
    """

    only_bundles: bool = False

    @property
    def title(self) -> str:
        return "Bundles without a source" if self.only_bundles else "Deployments"

    def sheet(self, look: Look) -> Sheet:
        rows, plain = [], []
        for ref, positions in look.picture.standing.by_source.items():
            is_plain = ref.resource == BUNDLES and not any(each.stop for each in positions)
            if is_plain and not self.only_bundles:
                plain += positions
            elif ref.resource == BUNDLES or not self.only_bundles:
                rows.append(_source_row(look, ref, positions))
        rows.sort(key=_order)
        notes = _unread(look)
        caption = count(rows, "source") + (", and some lists could not be read" if notes else "")
        if plain:
            bundles = count({id(each.source) for each in plain}, "other Bundle")
            cells = (state_cell("delivered"), "", bundles, "", _clusters_cell(plain))
            rows.append(Row("bundles", cells, "good", below=Sources(only_bundles=True)))
        columns = ("STATE", "NAMESPACE", "SOURCE", "COMMIT", "CLUSTERS", "STOPPED AT", "FINDING")
        return Sheet(caption, columns, rows, ("NAMESPACE", "STOPPED AT"), notes)


@dataclass(frozen=True)
class Deliveries:
    """Those of some sources, Bundles or Clusters: the trace."""

    refs: tuple[Ref, ...]
    title: str

    def sheet(self, look: Look) -> Sheet:
        found = {id(each): each for ref in self.refs for each in look.picture.standing.of(ref)}
        positions = sorted(found.values(), key=lambda each: each.rank)
        rows = [_delivery_row(look, each) for each in positions]
        caption = states_text(Counter(x.state for x in positions)) or "No delivery was found"
        columns = ("STATE", "BUNDLE", "CLUSTER", "STAGE", "RUNS", "SINCE", "FINDING")
        return Sheet(caption, columns, rows, ("SINCE",), _unread(look))


def key_of(position: Position) -> str:
    """It stays the same when the BundleDeployment is created."""
    parts = (position.bundle or position.source, position.cluster or position.deployment)
    return " on ".join("/".join(place_of(each)) for each in parts if each)


def by_cluster(positions: Iterable[Position]) -> list[Position]:
    """The worst delivery on each cluster."""
    chosen: dict[int, Position] = {}
    for each in positions:
        known = chosen.setdefault(key := id(each.cluster or each.deployment), each)
        if each.stop and each.rank < known.rank:
            chosen[key] = each
    return list(chosen.values())


def by_stop(positions: Iterable[Position]) -> dict[tuple[State, str], list[Position]]:
    """By state and stage, the worst first."""
    groups = defaultdict(list)
    for each in positions:
        groups[each.state, each.stop.stage if each.stop else ""].append(each)
    return dict(sorted(groups.items(), key=lambda x: (x[1][0].rank, -len(x[1]))))


def version_cell(source: Object) -> str:
    """With what keeps it from changing."""
    commit = str(dig(source, "status", "commit") or commit_of(source))[:8]
    version = dig(source, "status", "version") or dig(source, "spec", "version")
    marks = {"paused": dig(source, "spec", "paused"), "pinned": dig(source, "spec", "revision")}
    words = [commit or str(version or "-"), *(word for word, is_set in marks.items() if is_set)]
    return safe_text(" ".join(words), 40)


def _order(row: Row) -> tuple[int, bool, str]:
    """With many silent clusters, their agents' Bundles would bury the sources."""
    assert row.ref
    return WORST_FIRST.index(row.cells[0][2:]), row.ref.resource == BUNDLES, row.ref.name


def _source_row(look: Look, ref: Ref, positions: list[Position]) -> Row:
    source, first = positions[0].source, worst(positions)
    assert first
    name = ref.name if source["kind"] == "GitRepo" else f"{ref.name} ({source['kind']})"
    stops = by_stop(each for each in by_cluster(positions) if each.stop)
    stopped = ", ".join(f"{stage} ({len(x)} {state})" for (state, stage), x in stops.items())
    finding = look.finding_on(ref, first)
    cells = (state_cell(first.state), ref.namespace, name, version_cell(source))
    rest = (_clusters_cell(positions), stopped, finding_cell(finding))
    key = f"{source['kind']} {ref.path}"
    return Row(key, (*cells, *rest), STATE_TONES[first.state], ref, source, finding=finding)


def _clusters_cell(positions: Sequence[Position]) -> str:
    states = Counter(x.state for x in by_cluster(positions) if x.cluster or x.deployment)
    return f"{bar(states)} {states['delivered']}/{states.total()}" if states else "none"


def _delivery_row(look: Look, position: Position) -> Row:
    source, bundle, cluster, deployment, stop, finding = position
    obj, runs = deployment or bundle or source, ""
    with suppress(Unknown), odd_fields_as_unknown():
        runs = running_commit(position.route(look.view))[:8]
    has_any = dig(deployment, "status", "appliedDeploymentID")
    cells = (
        state_cell(position.state),
        str((bundle or source)["metadata"]["name"]),
        cluster_label(cluster),
        stop.stage if stop else "",
        runs or ("earlier" if has_any and commit_of(bundle) else "-"),
        look.age(stop.since) if stop else "",
        finding_cell(finding),
    )
    tone = STATE_TONES[position.state]
    return Row(key_of(position), cells, tone, ref_of(obj), obj, None, finding, position)


def _unread(look: Look) -> list[str]:
    return [safe_text(f"Could not check: {each}") for each in look.picture.standing.unread]
