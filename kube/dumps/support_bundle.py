"""Harvester's support bundle, as rancher/support-bundle-kit writes it.

It holds every kind in a few chosen namespaces, and writes each empty text and null as "null".
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from kube.dumps.capture import Capture, Coverage
from kube.dumps.printed import add_object, is_object, parse_time
from kube.text.documents import DocumentError, parse_stream

_LIST = re.compile(
    r"(?:^|/)yamls/(?:cluster|namespaced/(?P<namespace>[a-z0-9-]+))/(?:(?P<group>[a-z0-9.-]+)/)?"
    r"v\d\w*/(?P<plural>[a-z0-9-]+)\.yaml\Z"
)
_ERRORS = re.compile(r"(?:^|/)bundleGenerationError\.log\Z")
_CREATED = re.compile(r"^bundlecreatedat: \W?([\w:.+-]+)", re.M | re.I)
# These are large, and no runbook reads them. Of Secrets it takes only a few, without most keys.
_NOT_NEEDED = re.compile(
    r"(?:^|/)(?:nodes/[^/]+\.zip|yamls/.*/(?:customresourcedefinitions|secrets)\.yaml)\Z"
)
_MAPS_OF_TEXT = ("data", "labels", "matchLabels")


def is_not_needed(name: str) -> bool:
    return bool(_NOT_NEEDED.search(name))


class SupportBundle:
    def __init__(self, capture: Capture) -> None:
        self.is_dated = False
        self._capture = capture
        self._files: defaultdict[str, set[str]] = defaultdict(set)
        self._errors = ""

    def claim(self, name: str, head: str) -> bool:
        """Whether the file is one of a bundle's. A list then counts as not empty, read or not."""
        if found := _LIST.search(name):
            self._files[found["namespace"] or ""].add(_resource(found))
        is_about = name.endswith("metadata.yaml") and _CREATED.search(head)
        return bool(found or is_about or _ERRORS.search(name))

    def read(self, name: str, text: str) -> None:
        """Raises DocumentError."""
        if found := _LIST.search(name):
            self._read_list(name, text, _resource(found), found["namespace"] or "")
        elif _ERRORS.search(name):
            self._errors = text
        elif (created := _CREATED.search(text)) and (moment := parse_time(created[1])):
            self.is_dated = True
            self._capture.saw(moment)

    def cover_empty_lists(self, resources: Iterable[str]) -> None:
        """It writes no file for an empty list, nor for one that it failed to get."""
        # Every namespace has a ConfigMap, so one without any was not taken whole.
        whole = [name for name, files in self._files.items() if name and "configmaps" in files]
        for resource in resources:
            failed = f"/{resource.partition('.')[0]}:" in self._errors
            for namespace in (x for x in whole if not failed and resource not in self._files[x]):
                self._capture.scopes[resource].add(Coverage(namespace))

    def _read_list(self, name: str, text: str, resource: str, namespace: str) -> None:
        line, data = next(parse_stream(text, name), (1, None))
        if not isinstance(data, dict) or data.get("kind") != "List":
            raise DocumentError(name, line, "this list is cut short.")
        listed = _without_nulls(data)
        items, about = listed.get("items") or [], listed.get("metadata")
        for obj in filter(is_object, items):
            add_object(self._capture, obj)
        if all(map(is_object, items)) and not (isinstance(about, dict) and about.get("continue")):
            self._capture.scopes[resource].add(Coverage(namespace))


def _resource(found: re.Match[str]) -> str:
    return ".".join(filter(None, found.group("plural", "group")))


def _without_nulls(value: Any, key: str = "") -> Any:
    """A field that was empty is left out. An item or an entry of text stays, and is empty again."""
    if isinstance(value, list):
        return [_without_nulls(each) for each in value]
    if not isinstance(value, dict):
        return "" if value == "null" else value
    kept = (x for x in value.items() if x[1] != "null" or key in _MAPS_OF_TEXT)
    return {name: _without_nulls(each, name) for name, each in kept}
