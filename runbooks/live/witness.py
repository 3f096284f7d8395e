"""What is only known to whoever was watching: the cluster keeps no record of these changes."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from kube.mirror import Change
from kube.objects import Object, Ref, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.model import Target
from runbooks.core.paths import dig
from runbooks.core.wording import listing
from runbooks.fleet.route import Stop
from runbooks.probes.detection import target_of
from runbooks.probes.view import View

Kind = Literal[
    "commit", "edit", "created", "deleted", "agent", "restart", "finding", "warning", "our write"
]

EDITED = (names.GITREPOS, names.HELMOPS, names.CLUSTERS, names.CLUSTER_GROUPS)
CREATED = (*EDITED, names.BUNDLES, names.BUNDLE_DEPLOYMENTS)


class Happening(NamedTuple):
    """`text` is not redacted yet."""

    time: datetime
    kind: Kind
    subject: Target
    text: str


def witnessed(change: Change, view: View) -> Iterator[Happening]:
    resource, old, new = change
    if resource in CREATED and (obj := new or old):
        for kind, text in _differences(resource, old, new):
            yield Happening(view.moment, kind, target_of(obj, view.management), text)


def returned_agents(
    before: Mapping[Ref, Stop], now: Mapping[Ref, Stop], changes: list[Change], view: View
) -> Iterator[Happening]:
    for _, _, cluster in changes if before else ():
        if cluster and "kind" in cluster and (ref := ref_of(cluster)) in before and ref not in now:
            yield Happening(view.moment, "agent", target_of(cluster), "The agent checks in again.")


def commit_text(commit: object) -> str:
    return f"Fleet fetched commit {str(commit).strip()[:8]}."


def _differences(
    resource: str, old: Object | None, new: Object | None
) -> Iterator[tuple[Kind, str]]:
    if not new and resource == names.BUNDLE_DEPLOYMENTS:
        keeps = dig(old, "spec", "options", "keepResources")
        yield "deleted", "Deleted." if keeps else "Deleted, so the agent uninstalls it."
    elif not new:
        yield "deleted", "Deleted."
    elif old and resource in EDITED:
        if (commit := dig(new, "status", "commit")) and commit != dig(old, "status", "commit"):
            yield "commit", commit_text(commit)
        fields = [f"spec.{key}" for key in _keys(old.get("spec"), new.get("spec"))]
        fields += [f"the label {key}" for key in _keys(labels_of(old), labels_of(new))]
        if fields:
            yield "edit", f"Changed: {listing(fields)}."


def _keys(old: object, new: object) -> list[str]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return []
    return [key for key in old | new if old.get(key) != new.get(key)]
