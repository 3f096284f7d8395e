"""One archive, folder or file: which of its members are read, and as what."""

import re
from collections.abc import Iterable
from typing import Any, Protocol

from kube.dumps.archives import DAMAGE, Budget, Member, is_archive
from kube.dumps.capture import Capture
from kube.dumps.failed import Failed
from kube.dumps.pasted import Pasted
from kube.dumps.pod_logs import MAX_LOG_BYTES, CollectedLogs, is_collected_log, take_log_sections
from kube.dumps.printed import add_object, add_printed, is_object
from kube.dumps.shapes import as_kubectl_prints
from kube.dumps.snapshot import is_snapshot, read_snapshot
from kube.errors import ConfigError
from kube.objects import Object
from kube.text.documents import DocumentError, decode, parse_stream
from kube.text.encoding import output_text

_DATA_NAME = re.compile(r"\.(?:ya?ml|jsonl?)\Z", re.I)
_DATA_START = re.compile(
    r'^apiVersion: |"apiVersion": ?"|"type": ?"collection"|"fleetmedic-snapshot"|^==== START', re.M
)
_LOG_MARK = b"==== START logs for container"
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

    def conclude(self, source: "DumpSource") -> None:
        """Say, in `source.capture`, which lists the members add up to. Called for each source."""


class DumpSource:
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
            self._logs.add(name, output_text(member.tail(MAX_LOG_BYTES)))
            return
        if not given_alone and (_NODE_FILE.search(name) or _HIDDEN.search(name)):
            return
        kind = self._layout.identify(name) if self._layout else None
        # People give such names to what they save, so there the content must agree.
        is_member = kind and not _DATA_NAME.search(name)
        if is_member:
            self.identified.append(name)
        elif is_archive(member.head):
            self.warnings.append(f"{name} is an archive in an archive. Unpack {self.name} first.")
            return
        elif not (
            given_alone or _DATA_NAME.search(name) or _DATA_START.search(output_text(member.head))
        ):
            return
        try:
            text = self._text(member)
            if kind and is_member:
                self._read_objects(name, text, kind)
            else:
                self._read_output(name, text, kind)
        except DocumentError as error:
            if given_alone:
                raise ConfigError(str(error)) from None
            self.unreadable.append(name)
            self.warnings.append(f"Left out {error}")

    def _text(self, member: Member) -> str:
        raw = member.read()
        text = output_text(raw) if _LOG_MARK in raw else decode(raw, member.name, self.warnings)
        text = take_log_sections(self.capture, text)
        # Parsed data takes many times the memory of its text, so it is counted first.
        values = max(text.count("\n"), text.count(",")) + sum(map(text.count, ("{", "[", "- ")))
        self._budget.spend("values", values, member.name)
        return text

    def _read_objects(self, name: str, text: str, kind: Object) -> None:
        for line, data in parse_stream(text, name):
            if not (isinstance(data, dict) and is_object(obj := data | kind)):
                raise DocumentError(name, line, "this is not a Kubernetes object.")
            add_object(self.capture, obj)

    def _read_output(self, name: str, text: str, kind: Object | None) -> None:
        pasted = Pasted(text, name)
        self.warnings += [
            f"{name} may lack objects, since it holds this error: {error[:300]}"
            for error in dict.fromkeys(pasted.errors)
        ]
        failed = Failed.of(pasted.errors)
        for data, part in pasted.documents():
            if is_snapshot(data):
                self.snapshots.append(read_snapshot(data, name))
            elif kind and (obj := _named_after(name, data, kind)):
                self.identified.append(name)
                add_object(self.capture, obj)
            else:
                printed = as_kubectl_prints(data) if part.is_json else data
                namespace = _listed_namespace(name, printed)
                problems = add_printed(self.capture, printed, namespace, failed.along(part.errors))
                self.warnings += [f"{name}: {problem}." for problem in problems]


def _named_after(name: str, data: Any, kind: Object) -> Object | None:
    """The object whose own name ends the file's, as that of a Secret `values.yaml` does."""
    obj = data | kind if isinstance(data, dict) else None
    return obj if is_object(obj) and name.endswith(f"_{obj['metadata']['name']}") else None


def _listed_namespace(name: str, data: Any) -> str | None:
    """`cluster-info dump` names a folder after the namespace that it has listed."""
    found = _CLUSTER_INFO_LIST.search(name)
    items = data.get("items") if isinstance(data, dict) else None
    if not found or not isinstance(items or [], list):
        return None
    holders = (item.get("metadata") for item in items or [] if isinstance(item, dict))
    fits = all(isinstance(each, dict) and each.get("namespace") == found[1] for each in holders)
    return found[1] if fits else None
