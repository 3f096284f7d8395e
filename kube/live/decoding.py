"""Turning answers into objects, with little memory and without stalling other threads."""

import gc
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypedDict, TypeVar

import msgspec
from msgspec import Raw

from kube.access import Place
from kube.live.exchange import Reply
from kube.live.failures import read_failure
from kube.objects import Object, place_of, sharing
from kube.stripping import strip_secrets

T = TypeVar("T")

MALFORMED = (ValueError, KeyError, RecursionError)
_MANY = 1000
_pausing = threading.Lock()


class _Metadata(TypedDict, total=False):
    """All of ObjectMeta but managedFields, a third of the bytes, which is skipped unbuilt."""

    name: str
    generateName: Any
    namespace: str
    selfLink: Any
    uid: Any
    resourceVersion: Any
    generation: Any
    creationTimestamp: Any
    deletionTimestamp: Any
    deletionGracePeriodSeconds: Any
    labels: Any
    annotations: Any
    ownerReferences: Any
    finalizers: Any


_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_metadata = msgspec.json.Decoder(_Metadata).decode
_anything = msgspec.json.Decoder().decode


def expect(shape: type[T], server: str, what: str, reply: Reply) -> T:
    """The body of a successful answer in that shape, or else the error that the answer means."""
    if reply.status in (200, 201):
        try:
            return msgspec.json.decode(reply.body, type=shape)
        except MALFORMED:
            pass
    raise read_failure(server, what, reply)


def decode_object(data: Raw | bytearray, api_version: str, kind: str) -> Object:
    """Raises one of MALFORMED unless this is an object of that kind."""
    fields = _fields(data)
    metadata = _metadata(fields.pop("metadata"))
    obj: Object = {"apiVersion": api_version, "kind": kind, "metadata": metadata}
    # Items in lists of built-in kinds name neither their kind nor their version.
    fields.pop("apiVersion", None)
    if "name" not in metadata or ("kind" in fields and _anything(fields.pop("kind")) != kind):
        raise ValueError(f"not a {kind}")
    for name, value in fields.items():
        obj[name] = _anything(value)
    return strip_secrets(obj)


def decode_objects(
    items: list[Raw], api_version: str, kind: str, known: Mapping[Place, Object]
) -> list[Object]:
    """One call for each item, so that other threads get their turn in between."""
    decoded = (decode_object(item, api_version, kind) for item in items)
    if known:
        return [sharing(obj, known.get(place_of(obj))) for obj in decoded]
    if len(items) < _MANY:
        return list(decoded)
    texts: dict[str, str] = {}
    with _collector_paused():
        return [_share_texts(obj, texts) for obj in decoded]


def _share_texts(container: Any, texts: dict[str, str]) -> Any:
    """Objects of one kind repeat most of their strings, which take half of their memory."""
    for place, value in container.items() if type(container) is dict else enumerate(container):
        if (kind := type(value)) is str:
            container[place] = texts.setdefault(value, value)
        elif kind is dict or kind is list:
            _share_texts(value, texts)
    return container


@contextmanager
def _collector_paused() -> Iterator[None]:
    """JSON has no cycles, and looking for them would cost as much as the decoding."""
    with _pausing:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_enabled:
                # This moves everything to the oldest generation without visiting it.
                gc.freeze()
                gc.unfreeze()
                gc.enable()
