"""Finds one of Fleet's objects by the name that a person knows it by."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

from kube.objects import Object, Ref, ref_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, UserError
from runbooks.core.wording import listing
from runbooks.fleet.lineage import lineage
from runbooks.fleet.rancher import display_name

_KINDS = {
    "gitrepo": names.GITREPOS,
    "helmop": names.HELMOPS,
    "managedchart": names.MANAGED_CHARTS,
    "cluster": names.CLUSTERS,
    "bundle": names.BUNDLES,
}
_ANY_KIND = "GitRepo, HelmOp, Bundle or Cluster"
NEAREST = 5


class NoSuchName(UserError):
    pass


def find_named(reader: CachedReader, text: str, workspace: str) -> Object:
    """`text` is `[KIND/][NAMESPACE/]NAME`. Raises UserError, or Unknown if it may exist unseen."""
    *before, name = text.strip().split("/")
    kind = before[0].lower().partition(".")[0].removesuffix("s") if before else ""
    resources = [_KINDS[kind]] if kind in _KINDS else list(_KINDS.values())
    before = before[1:] if kind in _KINDS else before
    if not name or len(before) > 1:
        raise NoSuchName(
            f"`{text[:80]}` is not a name. Write [KIND/][NAMESPACE/]NAME, where KIND is GitRepo,"
            " HelmOp, ManagedChart, Bundle or Cluster."
        )
    return _find(reader, resources, before[0] if before else workspace, name)


def find_cluster(reader: CachedReader, text: str, workspace: str) -> Object:
    """One in the source's own workspace beats one of the same name elsewhere."""
    namespace, _, name = text.strip().rpartition("/")
    with suppress(UserError):
        return _find(reader, [names.CLUSTERS], namespace or workspace, name)
    return _find(reader, [names.CLUSTERS], namespace, name)


def _find(reader: CachedReader, resources: Sequence[str], namespace: str, name: str) -> Object:
    """An exact name beats a display name, and a source beats its own Bundle of the same name."""
    # Bundles are large, so they are only listed if nothing else has the name.
    small = [each for each in resources if each != names.BUNDLES]
    objects, unknown = _listed(reader, small, namespace)
    found = [each for each in objects if ref_of(each).name == name]
    if names.BUNDLES in resources:
        workspaces = {namespace} if namespace else {ref_of(each).namespace for each in objects}
        for workspace in sorted(workspaces):
            with suppress(Unknown):
                found += filter(None, [reader.get(Ref(names.BUNDLES, workspace, name))])
    found = found or [each for each in objects if display_name(each) == name]
    if not found:
        objects, unknown = _listed(reader, resources, namespace)
        found = [each for each in objects if ref_of(each).name == name]
    refs = set(map(ref_of, found))
    found = [each for each in found if len(refs.intersection(lineage(each, reader).values())) == 1]
    if len(found) > 1:
        raise UserError(f"`{name}` can mean {listing(map(_key, found), 10)}. Give one of these.")
    if found:
        return found[0]
    if unknown and not objects:
        raise unknown
    raise NoSuchName(_not_found(resources, name, objects, unknown))


def _listed(
    reader: CachedReader, resources: Sequence[str], namespace: str
) -> tuple[list[Object], Unknown | None]:
    objects, unknown = [], None
    for resource in resources:
        try:
            objects += reader.find(resource, namespace)
        except Unknown as error:
            unknown = unknown or error
    return objects, unknown


def _not_found(
    resources: Sequence[str], name: str, objects: list[Object], unknown: Unknown | None
) -> str:
    kind = next((k.capitalize() for k, v in _KINDS.items() if [v] == resources), "")
    kinds = re.sub("repo|op|chart", lambda word: word[0].title(), kind) or _ANY_KIND
    close = get_close_matches(name, {ref_of(each).name for each in objects}, NEAREST)
    keys = [_key(obj) for each in close for obj in objects if ref_of(obj).name == each]
    advice = f"The nearest names are {listing(keys)}." if keys else "Check the name and --context."
    doubt = f" Could not check everything: {unknown}." if unknown else ""
    return f"Found no {kinds} named `{name[:80]}`. {advice}{doubt}"


def _key(obj: Object) -> str:
    return f"{obj['kind']}/{ref_of(obj).path}"
