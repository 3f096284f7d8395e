"""What the targets of one group share, and the other objects of their kind do not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kube.objects import Object, Ref, place_of, ref_of
from kube.store import labels_of
from runbooks.core import names
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown, odd_fields_as_unknown
from runbooks.core.paths import dig
from runbooks.core.wording import listing
from runbooks.fleet.lineage import lineage
from runbooks.fleet.progress import commit_of
from runbooks.language.filters import excerpt, host
from runbooks.probes.detection import Detection
from runbooks.probes.view import View

MAX_TRAITS = 3

_SECRETS = ("clientSecretName", "helmSecretName")


def in_common(found: Sequence[Detection], view: View) -> str:
    """A sentence, or nothing."""
    failing = [each.scope.obj for each in found if each.scope.obj]
    with suppress(Unknown), odd_fields_as_unknown():
        refs = set(map(ref_of, failing))
        if len(refs) > 1 and len(resources := {ref.resource for ref in refs}) == 1:
            everything = view.management.find_all(resources.pop(), "")
            return _sentence(refs, everything, view.management)
    return ""


def _sentence(refs: set[Ref], everything: list[Object], reader: CachedReader) -> str:
    places = {ref[1:] for ref in refs}
    failing = [each for each in everything if place_of(each) in places]
    common = list(_traits(failing[0], reader)) if failing else []
    for obj in failing:
        common = _among(common, obj, reader, has=True)
    if not common:
        return ""
    # Where one Bundle fails on some clusters, its other clusters are the ones to compare with.
    bundles = {lineage(each, reader).get(names.BUNDLES) for each in failing}
    contrast = ", and no other has"
    if len(bundles) == 1 and (bundle := bundles.pop()):
        selector = f"{names.BUNDLE_LABEL}={bundle.name}"
        alike = reader.find(ref_of(failing[0]).resource, "", selector)
        everything = [x for x in alike if lineage(x, reader).get(names.BUNDLES) == bundle]
        contrast = ", and the Bundle's other clusters do not"
    others = [each for each in everything if place_of(each) not in places]
    if not others:
        # With nothing to compare with, a label says nothing.
        common, contrast = [each for each in common if " label " not in each], ""
    for obj in others:
        if not (common := _among(common, obj, reader, has=False)):
            break
    shared = listing([excerpt(each, 120) for each in common], MAX_TRAITS)
    return f"These {len(refs)} have {shared}{contrast}." if common else ""


def _among(traits: list[str], obj: Object, reader: CachedReader, *, has: bool) -> list[str]:
    lacking = set(traits)
    for trait in _traits(obj, reader) if traits else ():
        lacking.discard(trait)
        if not lacking:
            break
    return [each for each in traits if (each not in lacking) == has]


def _traits(obj: Object, reader: CachedReader) -> Iterator[str]:
    if obj["kind"] == "BundleDeployment":
        refs = lineage(obj, reader)
        if commit := commit_of(obj):
            yield f"the commit {commit[:8]}"
        if bundle := refs.get(names.BUNDLES):
            yield f"the Bundle {bundle.path}"
        if (ref := refs.get(names.CLUSTERS)) and (cluster := reader.get(ref)):
            yield f"the cluster {ref.path}"
            yield from (f"the cluster label {each}" for each in _labels(cluster))
        return
    url = str(dig(obj, "spec", "repo") or dig(obj, "spec", "helm", "repo") or "")
    # The start of a password with a slash in it would pass for the host.
    if (server := host(url)) and "@" not in url.rpartition(server)[2]:
        yield f"the host {server}"
    yield from (f"the Secret {name}" for key in _SECRETS if (name := dig(obj, "spec", key)))
    yield from (f"the label {each}" for each in _labels(obj))


def _labels(obj: Object) -> Iterator[str]:
    return (f"{key}={value}" for key, value in labels_of(obj).items())
