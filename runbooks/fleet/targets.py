"""What a GitRepo, HelmOp or Bundle asks for in `targets`, and the clusters of a workspace."""

from collections import defaultdict
from typing import Any, NamedTuple

import msgspec

from kube.objects import Object, ref_of
from kube.selectors import Selector, from_label_selector
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig


class InvalidTargets(Exception):
    """Fleet cannot evaluate them either, and deploys nothing new."""


class BundleTarget(NamedTuple):
    """A cluster must meet all the criteria that are set. With none, no cluster does."""

    title: str
    cluster: str = ""
    selector: Selector | None = None
    group: str = ""
    group_selector: Selector | None = None
    do_not_deploy: bool = False

    @property
    def uses_groups(self) -> bool:
        return bool(self.group or self.group_selector)

    @property
    def is_empty(self) -> bool:
        return not (self.cluster or self.selector or self.uses_groups)


DEFAULT_TARGET = BundleTarget("The default target", group="default")


class BundleTargets(NamedTuple):
    """Only what matches a restriction is deployed to, if there are any."""

    listed: list[BundleTarget]
    restrictions: list[BundleTarget]
    merges_all: bool


class _Written(msgspec.Struct, rename="camel"):
    name: str | None = None
    cluster_name: str | None = None
    cluster_selector: dict[str, Any] | None = None
    cluster_group: str | None = None
    cluster_group_selector: dict[str, Any] | None = None
    do_not_deploy: bool | None = None


class _Spec(msgspec.Struct, rename="camel"):
    targets: list[_Written] | None = None
    target_restrictions: list[_Written] | None = None
    target_customization_mode: str | None = None


def targets_of(owner: Object) -> BundleTargets:
    try:
        spec = msgspec.convert(owner.get("spec") or {}, _Spec)
    except msgspec.ValidationError as error:
        raise Unknown(f"the targets of {ref_of(owner).path} cannot be read: {error}") from None
    listed, restrictions = _parsed(spec.targets), _parsed(spec.target_restrictions)
    if not listed and owner["kind"] != "Bundle":
        listed = [DEFAULT_TARGET]
    return BundleTargets(listed, restrictions, spec.target_customization_mode == "AllMatches")


def _parsed(written: list[_Written] | None) -> list[BundleTarget]:
    targets = []
    for position, each in enumerate(written or (), 1):
        title = f"Target {each.name or position}"
        try:
            clusters, groups = (
                None if given is None else from_label_selector(given)
                for given in (each.cluster_selector, each.cluster_group_selector)
            )
        except ValueError as error:
            raise InvalidTargets(f"{title}: {error}.") from None
        name, group = each.cluster_name or "", each.cluster_group or ""
        targets.append(BundleTarget(title, name, clusters, group, groups, bool(each.do_not_deploy)))
    return targets


def optional_selector(written: Any) -> Selector | None:
    """Fleet passes over a group or a mapping whose selector is absent or invalid."""
    try:
        return None if written is None else from_label_selector(written)
    except ValueError:
        return None


class Group(NamedTuple):
    labels: dict[str, str]
    members: set[str]


class Workspace:
    """The Clusters of one namespace, indexed by label. The sets that it returns are shared."""

    def __init__(self, reader: CachedReader, name: str) -> None:
        self.name, self._reader = name, reader
        self.clusters = {c["metadata"]["name"]: c for c in reader.find_all(names.CLUSTERS, name)}
        self.everyone = set(self.clusters)
        self._selected: dict[Selector, set[str]] = {}
        self._labelled: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        for cluster, obj in self.clusters.items():
            for key, value in labels_of(obj).items():
                if isinstance(value, str):
                    self._labelled[key].setdefault(value, set()).add(cluster)

    @classmethod
    def of(cls, reader: CachedReader, name: str) -> "Workspace":
        return reader.once(("workspace", name), lambda: cls(reader, name))

    def displayed_as(self, name: str) -> set[str]:
        return self._labelled.get(names.DISPLAY_NAME_LABEL, {}).get(name, set())

    def select(self, selector: Selector) -> set[str]:
        if selector not in self._selected:
            found = self.everyone
            for key, values, negated in selector.requirements:
                index = self._labelled.get(key, {})
                having = set().union(*(index.get(value, ()) for value in values or index))
                found = found - having if negated else found & having
            self._selected[selector] = found
        return self._selected[selector]

    @property
    def groups(self) -> dict[str, Group]:
        return self._reader.once(("groups", self.name), self._groups)

    @property
    def groups_and_rest(self) -> dict[str, Group]:
        return self._reader.once(("groups and rest", self.name), self._groups_and_rest)

    def _groups(self) -> dict[str, Group]:
        groups = {}
        for obj in self._reader.find_all(names.CLUSTER_GROUPS, self.name):
            selector = optional_selector(dig(obj, "spec", "selector"))
            members = self.select(selector) if selector else set()
            groups[obj["metadata"]["name"]] = Group(labels_of(obj), members)
        return groups

    def _groups_and_rest(self) -> dict[str, Group]:
        """To Fleet, a cluster in no group is in one without a name or labels."""
        rest = self.everyone.difference(*(group.members for group in self.groups.values()))
        return {**self.groups, "": Group({}, rest)}
