"""A Bundle that is Ready only because it has nothing to deploy."""

from kube.objects import Object, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig, items_of
from runbooks.fleet.lineage import deployments_of

_DEPLOYED = (".yaml", ".yml", ".json", ".tgz")
_OPTIONS = ("fleet.yaml", "fleet.yml")


def is_empty(reader: CachedReader, *, bundle: Object) -> bool:
    """Not one that is meant to be: it labels a namespace, or its folder only groups others."""
    spec = bundle.get("spec") or {}
    for file in items_of(spec.get("resources")):
        if (name := str(dig(file, "name"))).endswith(_DEPLOYED) and name not in _OPTIONS:
            return False
    is_elsewhere = spec.get("contentsId") or spec.get("helmOpOptions") is not None
    sets_namespace = spec.get("namespaceLabels") or spec.get("namespaceAnnotations")
    # A dump may leave out the whole spec.
    if is_elsewhere or sets_namespace or "targets" not in spec:
        return False
    statuses = [each.get("status") or {} for each in deployments_of(reader, owner=bundle)]
    if not statuses or any(each.get("resources") or not each.get("ready") for each in statuses):
        return False
    repo = labels_of(bundle).get(names.REPO_LABEL)
    selector = f"{names.REPO_LABEL}={repo}"
    is_alone = not repo or len(reader.find(names.BUNDLES, ref_of(bundle).namespace, selector)) < 2
    return is_alone or bool(spec.get("helm"))
