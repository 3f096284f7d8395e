"""One archive, folder or file: which of its members are read, and as what."""

import re
from collections.abc import Iterable
from typing import Any, Protocol

from kube.documents import DocumentError, decode, parse_stream
from kube.errors import ConfigError
from kube.files.archives import DAMAGE, Budget, Member, is_archive
from kube.files.capture import Capture
from kube.files.pod_logs import (
    MAX_LOG_BYTES,
    CollectedLogs,
    is_collected_log,
    log_text,
    take_log_sections,
)
from kube.files.printed import add_object, add_printed, is_object
from kube.files.snapshot import is_snapshot, read_snapshot
from kube.objects import Object

_DATA_NAME = re.compile(r"\.(?:ya?ml|jsonl?)\Z", re.I)
_DATA_START = re.compile(r'^apiVersion: |"apiVersion": ?"|"fleetmedic-snapshot"|^==== START', re.M)
_CLUSTER_INFO_LIST = re.compile(
    r"(?:^|/)([a-z0-9-]+)/"
    r"(?:events|replication-controllers|services|daemonsets|deployments|replicasets|pods)"
    r"\.(?:json|yaml)\Z"
)
# The collector also takes a node's own logs and manifests, which no API server has seen.
_NODE_FILE = re.compile(r"-\d{4}-\d\d-\d\d_\d\d_\d\d_\d\d/(?!\w+/kubectl/)|/pod-manifests/")
_HIDDEN = re.compile(r"(?:^|/)(?:\._[^/]*\Z|__MACOSX/)")


class Layout(Protocol):
    """An archive layout that only the caller knows."""

    def identify(self, name: str) -> Object | None:
        """The `apiVersion` and `kind` of the objects in this member, if it is of this layout."""

    def conclude(self, source: "Source") -> None:
        """Say, in `source.capture`, which lists the members add up to. Called for every source."""


class Source:
    """`identified` names the layout's members in order, and `unreadable` those that failed."""

    def __init__(self, name: str, budget: Budget, layout: Layout | None) -> None:
        self.name = name
        self.capture = Capture()
        self.snapshots: list[list[Capture]] = []
        self.warnings: list[str] = []
        self.is_whole = True
        self.identified: list[str] = []
        self.unreadable: list[str] = []
        self._budget, self._layout = budget, layout
        self._logs = CollectedLogs(self.capture)

    def read(self, members: Iterable[Member]) -> None:
        try:
            for member in members:
                self._read_member(member)
        except DAMAGE:
            self.is_whole = False
            self.warnings.append(
                f"{self.name} is cut short or damaged. What comes before that point is used."
            )
        self._logs.finish()
        if self._layout:
            self._layout.conclude(self)

    def _read_member(self, member: Member) -> None:
        name = member.name
        given_alone = name == self.name
        if is_collected_log(name):
            self._logs.add(name, log_text(member.tail(MAX_LOG_BYTES)))
            return
        if not given_alone and (_NODE_FILE.search(name) or _HIDDEN.search(name)):
            return
        kind = self._layout.identify(name) if self._layout else None
        if kind:
            self.identified.append(name)
        elif is_archive(member.head):
            self.warnings.append(f"{name} is an archive in an archive. Unpack {self.name} first.")
            return
        elif not (
            given_alone or _DATA_NAME.search(name) or _DATA_START.search(log_text(member.head))
        ):
            return
        try:
            self._read_documents(name, self._text(member), kind)
        except DocumentError as error:
            if given_alone:
                raise ConfigError(str(error)) from None
            self.unreadable.append(name)
            self.warnings.append(f"Left out {error}")

    def _text(self, member: Member) -> str:
        raw = member.read()
        if "==== START logs for container" not in (text := log_text(raw)):
            return decode(raw, member.name)
        return take_log_sections(self.capture, text)

    def _read_documents(self, name: str, text: str, kind: Object | None) -> None:
        # Parsed data takes many times the memory of its text, so it is counted first.
        values = max(text.count("\n"), text.count(",")) + sum(map(text.count, ("{", "[", "- ")))
        self._budget.spend("values", values, name)
        for line, data in parse_stream(text, name):
            if is_snapshot(data):
                self.snapshots.append(read_snapshot(data, name))
            elif not kind:
                problems = add_printed(self.capture, data, _listed_namespace(name, data))
                self.warnings += [f"{name}: {problem}." for problem in problems]
            elif isinstance(data, dict) and is_object(obj := data | kind):
                add_object(self.capture, obj)
            else:
                raise DocumentError(name, line, "this is not a Kubernetes object.")


def _listed_namespace(name: str, data: Any) -> str | None:
    """`cluster-info dump` names a folder after the namespace that it has listed."""
    found = _CLUSTER_INFO_LIST.search(name)
    items = data.get("items") if isinstance(data, dict) else None
    if not found or not isinstance(items or [], list):
        return None
    holders = (item.get("metadata") for item in items or [] if isinstance(item, dict))
    fits = all(isinstance(each, dict) and each.get("namespace") == found[1] for each in holders)
    return found[1] if fits else None
