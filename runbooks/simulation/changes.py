"""Applying a scenario's changes to its clusters, at the start or when a reaction fires."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from msgspec import UNSET

from kube.access import LogLine
from kube.objects import Object, Ref, ref_of, resource_for
from kube.selectors import parse_selector
from kube.store import labels_of
from runbooks.core.clock import parse_duration
from runbooks.core.errors import suggest
from runbooks.core.strict import KeyPath
from runbooks.simulation.cluster import SimulatedCluster
from runbooks.simulation.installation import EDGE_CLUSTERS, healthy
from runbooks.simulation.loader import Scenario
from runbooks.simulation.model import (
    MANAGEMENT,
    Changes,
    InstallationOptions,
    WrittenLine,
    WrittenLog,
)
from runbooks.simulation.overlay import fill, overlay
from runbooks.simulation.patterns import Pattern, field_at, parse_pattern
from runbooks.simulation.renaming import rename

_SERVER_OWNED = ("uid", "resourceVersion")


def build_clusters(scenario: Scenario, now: datetime) -> dict[str, SimulatedCluster]:
    """Every cluster as the scenario starts, as drafts. Raises FormatError."""
    names = tuple(scenario.new_names.items())
    installed = _installed(scenario.installation, scenario.clusters, names, now)
    clusters = {cluster.name: cluster.draft() for cluster in installed}
    editor = Editor(clusters, now)
    for changes, origin in scenario.layers:
        for path, problem in editor.apply(changes):
            raise origin.at(*path).error(problem)
    return clusters


@lru_cache(maxsize=64)
def _installed(
    installation: InstallationOptions | None,
    downstream: tuple[str, ...],
    new_names: tuple[tuple[str, str], ...],
    now: datetime,
) -> list[SimulatedCluster]:
    """Most scenarios start from one of a few installations. They are shared: only copy them."""
    names = dict(new_names)
    original = {rename(name, names): name for name in EDGE_CLUSTERS}
    clusters: dict[str, SimulatedCluster] = {}
    editor = Editor(clusters, now)
    for name in (MANAGEMENT, *downstream):
        objects, logs = healthy(installation, original.get(name, name))
        cluster = clusters[name] = SimulatedCluster(
            name, rename(objects, names), rename(logs, names)
        )
        editor.install(cluster)
    return list(clusters.values())


class Editor:
    """`value` is what `$value` stands for in a reaction, and is not given at the start."""

    def __init__(
        self, clusters: Mapping[str, SimulatedCluster], now: datetime, value: Any = UNSET
    ) -> None:
        self._clusters, self._now, self._value = clusters, now, value
        self._in_reaction = value is not UNSET

    def install(self, cluster: SimulatedCluster) -> None:
        for obj in cluster.healthy.values():
            cluster.put(overlay(None, self._fill(obj, obj)))
        for log in cluster.healthy_logs:
            self._log(cluster, log)
        cluster.touched.clear()

    def apply(self, changes: Changes) -> list[tuple[KeyPath, str]]:
        """Applies what it can, and returns the entries that it could not, with the reasons."""
        misses: list[tuple[KeyPath, str]] = []
        steps: dict[str, Callable[[SimulatedCluster, Any], None]] = {
            "remove": self._remove,
            "restore": self._restore,
            "heal": self._heal,
            "objects": self._object,
            "logs": self._log,
        }
        for name, part in {MANAGEMENT: changes.management, **changes.downstream}.items():
            if part is None:
                continue
            path = (name,) if name == MANAGEMENT else ("downstream", name)
            for key, step in steps.items():
                for index, entry in enumerate(getattr(part, key)):
                    try:
                        step(self._clusters[name], entry)
                    except ValueError as error:
                        misses.append(((*path, key, index), str(error)))
            self._clusters[name].restrict(part.forbid, part.unreachable)
        return misses

    def _remove(self, cluster: SimulatedCluster, text: str) -> None:
        pattern = parse_pattern(self._fill(text))
        # A reaction may fire again, or after the runbook has deleted the object.
        if not self._in_reaction:
            _existing(cluster, pattern)
        for ref in cluster.refs(pattern):
            cluster.remove(ref)

    def _restore(self, cluster: SimulatedCluster, text: str) -> None:
        for ref, obj in _healthy(cluster, parse_pattern(self._fill(text))).items():
            cluster.put(overlay(None, self._fill(obj, obj, fresh=self._in_reaction)))
            cluster.clear_logs(ref)
            for log in cluster.healthy_logs:
                if Ref("pods", *log.pod.split("/")) == ref:
                    self._log(cluster, log, fresh=self._in_reaction)

    def _heal(self, cluster: SimulatedCluster, text: str) -> None:
        for ref, model in _healthy(cluster, parse_pattern(self._fill(text))).items():
            if obj := cluster.peek(ref):
                status = self._fill(model.get("status"), obj, fresh=self._in_reaction)
                cluster.put(overlay(obj, {"status!": status}))

    def _object(self, cluster: SimulatedCluster, entry: Object) -> None:
        patch = {key: value for key, value in entry.items() if key not in ("like", "selector")}
        metadata = entry.get("metadata", {})
        identity = {k: self._fill(metadata[k]) for k in ("name", "namespace") if k in metadata}
        if not all(isinstance(value, str) for value in identity.values()):
            raise ValueError("the name or namespace refers to a field that is not a string.")
        if "like" in entry:
            self._create(cluster, self._original(cluster, entry["like"]), patch)
            return
        kind = entry["kind"]
        if "apiVersion" in entry:
            kind = resource_for(entry["apiVersion"], kind)
        pattern = Pattern(kind, identity.get("namespace", "*"), identity.get("name", "*"))
        exact = "selector" not in entry and not set(pattern.name) & set("*?[")
        if "apiVersion" in entry and exact and not cluster.find(pattern):
            self._create(cluster, {}, patch)
            return
        selector = parse_selector(entry.get("selector", ""))
        found = _existing(cluster, pattern, " To create an object, give its `apiVersion`.")
        chosen = [obj for obj in found.values() if selector.matches(labels_of(obj))]
        if not chosen:
            raise ValueError(f"no {pattern} has the labels `{entry['selector']}`.")
        patch["metadata"] = {k: v for k, v in metadata.items() if k not in identity}
        for obj in chosen:
            cluster.put(overlay(obj, self._fill(patch, obj) | {"kind": obj["kind"]}))

    def _original(self, cluster: SimulatedCluster, text: str) -> Object:
        """What `like` copies. A removed object can still be copied as it was when healthy."""
        pattern = parse_pattern(self._fill(text))
        if found := cluster.find(pattern):
            obj = _only(found)
        else:
            model = _only(_healthy(cluster, pattern))
            obj = overlay(None, self._fill(model, model))
        copy: Object = overlay(obj, {"metadata": dict.fromkeys(_SERVER_OWNED)})
        return copy

    def _create(self, cluster: SimulatedCluster, start: Object, patch: Object) -> None:
        created = {"metadata": {"creationTimestamp": "now" if self._in_reaction else "now-30d"}}
        obj = overlay(overlay(self._fill(created), start), self._fill(patch, start or patch))
        namespace = ref_of(obj).namespace
        if set(namespace) & set("*?["):
            matching = list(_existing(cluster, Pattern("Namespace", "*", namespace)))
            if len(matching) > 1:
                raise ValueError(f"`{namespace}` matches several namespaces. Name one.")
            namespace = obj["metadata"]["namespace"] = matching[0].name
        if namespace and not cluster.peek(Ref("namespaces", "", namespace)):
            home = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}
            self._create(cluster, {"status": {"phase": "Active"}}, home)
        cluster.put(obj)

    def _log(self, cluster: SimulatedCluster, log: WrittenLog, *, fresh: bool = False) -> None:
        default_age = log.age or ("0" if self._in_reaction else "30s")
        lines = [
            WrittenLine(default_age, each) if isinstance(each, str) else each for each in log.lines
        ]
        for ref, pod in _existing(cluster, parse_pattern(f"Pod/{self._fill(log.pod)}")).items():
            spec = pod.get("spec", {})
            containers = [
                c["name"] for k in ("containers", "initContainers") for c in spec.get(k, ())
            ]
            container = log.container or next(iter(containers), "")
            if container not in containers:
                advice = suggest(container, containers)
                raise ValueError(f"pod {ref.path} has no container `{container}`. {advice}")
            key = (ref.namespace, ref.name, container, log.previous)
            written = [] if log.replace else list(cluster.logs.get(key, ()))
            for line in lines:
                time = self._now - timedelta(seconds=0 if fresh else parse_duration(line.age))
                text = str(self._fill(line.text, pod))
                written += [LogLine(time, each) for each in text.splitlines()]
            cluster.set_log(key, sorted(written, key=lambda each: each.time or self._now))
            if log.replace:
                cluster.touched.add(ref)

    def _fill(self, data: Any, own: Object | None = None, *, fresh: bool = False) -> Any:
        def look_up(word: str) -> Any:
            if word == "value":
                return self._value if self._in_reaction else "$value"
            other, _, rest = word.rpartition(" ")
            path, _, default = rest.partition("|")
            obj = (
                _only(_existing(self._clusters[MANAGEMENT], parse_pattern(other))) if other else own
            )
            value = field_at(obj, path)
            if value is None and default:
                return int(default) if default.isdecimal() else default
            return value

        return fill(data, self._now, look_up, fresh=fresh)


def _existing(cluster: SimulatedCluster, pattern: Pattern, advice: str = "") -> dict[Ref, Object]:
    if found := cluster.find(pattern):
        return found
    others = cluster.refs(Pattern(pattern.kind, "*", "*"))
    raise ValueError(f"{cluster.name} has no {pattern}. {_nearest(pattern, others)}{advice}")


def _healthy(cluster: SimulatedCluster, pattern: Pattern) -> dict[Ref, Object]:
    if found := {ref: obj for ref, obj in cluster.healthy.items() if pattern.matches(ref)}:
        return found
    others = filter(Pattern(pattern.kind, "*", "*").matches, cluster.healthy)
    raise ValueError(f"a healthy {cluster.name} has no {pattern}. {_nearest(pattern, others)}")


def _nearest(pattern: Pattern, refs: Iterable[Ref]) -> str:
    if pattern.namespace == "*":
        return suggest(pattern.name, {ref.name for ref in refs})
    return suggest(f"{pattern.namespace}/{pattern.name}", {ref.path for ref in refs})


def _only(found: dict[Ref, Object]) -> Object:
    if len(found) > 1:
        raise ValueError(f"several match: {', '.join(ref.path for ref in found)}. Name one.")
    return next(iter(found.values()))
