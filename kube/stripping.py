"""The first wall: what no Reader ever hands out."""

from typing import Any

from kube.objects import Object

# Each holds a copy of the whole object as it was applied, Secret data included.
APPLIED_ANNOTATIONS = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "objectset.rio.cattle.io/applied",
)


def strip_secrets(obj: Object) -> Object:
    """Change `obj` in place and return it. It needs its `kind`; a second call changes nothing."""
    _drop_copies(obj)
    if obj.get("kind") == "Secret":
        keys = obj.get("keys")
        names = {key for key in keys if isinstance(key, str)} if isinstance(keys, list) else set()
        for field in ("data", "stringData"):
            entries = obj.pop(field, None)
            if isinstance(entries, dict):
                names -= entries.keys()
                names |= {key for key, value in entries.items() if value not in (None, "")}
        obj["keys"] = sorted(names)
        if isinstance(metadata := obj.get("metadata"), dict):
            metadata.pop("annotations", None)
    return obj


def secret_listing(obj: Object) -> Object:
    """A Secret as `Reader.find` gives it."""
    metadata = obj["metadata"]
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": metadata["name"], "namespace": metadata.get("namespace", "")},
        "type": obj.get("type") or "Opaque",
    }


def _drop_copies(holder: Any) -> None:
    if not isinstance(holder, dict):
        return
    if isinstance(metadata := holder.get("metadata"), dict):
        metadata.pop("managedFields", None)
        annotations = metadata.get("annotations")
        if annotations and isinstance(annotations, dict):
            for name in APPLIED_ANNOTATIONS:
                annotations.pop(name, None)
            if not annotations:
                del metadata["annotations"]
    if isinstance(spec := holder.get("spec"), dict):
        _drop_copies(spec.get("template"))
        _drop_copies(spec.get("jobTemplate"))
        if isinstance(claims := spec.get("volumeClaimTemplates"), list):
            for claim in claims:
                _drop_copies(claim)
