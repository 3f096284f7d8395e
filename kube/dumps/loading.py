"""From the paths that a user gives to one merged Reader: which files are read, and as what."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any, Protocol

from kube.dumps.archives import (
    DAMAGE,
    Budget,
    LimitExceeded,
    Limits,
    Member,
    files_in,
    is_archive,
    members,
)
from kube.dumps.capture import Capture
from kube.dumps.pasted import Pasted
from kube.dumps.pod_logs import MAX_LOG_BYTES, CollectedLogs, is_collected_log, take_log_sections
from kube.dumps.printed import Failed, add_object, add_printed, as_kubectl_prints, is_object
from kube.dumps.reader import Dump
from kube.dumps.snapshot import is_snapshot, read_snapshot
from kube.dumps.support_bundle import SupportBundle, is_not_needed
from kube.errors import ConfigError
from kube.objects import Object
from kube.text.documents import DocumentError, decode, parse_stream
from kube.text.encoding import output_text
from kube.text.redaction import redact_text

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

MAX_WARNINGS = 20
_STDIN = "standard input"


class Layout(Protocol):
    """An archive layout that only the caller knows."""

    def identify(self, name: str) -> Object | None:
        """The `apiVersion` and `kind` of the objects in this member, if it is of this layout."""

    def conclude(self, source: "DumpSource") -> None:
        """Say, in `source.capture`, which lists the members add up to. Called for each source."""


class DumpSource:
    """One archive, folder or file.

    `identified` names the layout's members in order, and `unreadable` those that failed.
    """

    def __init__(self, name: str, budget: Budget, layout: Layout | None) -> None:
        self.name = name
        self.capture = Capture()
        self.snapshots: list[list[Capture]] = []
        self.warnings: list[str] = []
        self.is_whole = True
        self.identified: list[str] = []
        self.unreadable: list[str] = []
        self.support_bundle = SupportBundle(self.capture)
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
        if not given_alone and (
            _NODE_FILE.search(name) or _HIDDEN.search(name) or is_not_needed(name)
        ):
            return
        kind = self._layout.identify(name) if self._layout else None
        # People give such names to what they save, so there the content must agree.
        is_member = kind and not _DATA_NAME.search(name)
        is_bundled = self.support_bundle.claim(name, output_text(member.head))
        if is_member:
            self.identified.append(name)
        elif is_archive(member.head):
            self.warnings.append(f"{name} is an archive in an archive. Unpack {self.name} first.")
            return
        elif not (
            given_alone
            or is_bundled
            or _DATA_NAME.search(name)
            or _DATA_START.search(output_text(member.head))
        ):
            return
        try:
            text = self._text(member)
            if is_bundled:
                self.support_bundle.read(name, text)
            elif kind and is_member:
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


def open_dumps(
    paths: Sequence[str | os.PathLike[str]],
    *,
    layout: Layout | None = None,
    limits: Limits | None = None,
    stdin: IO[bytes] | None = None,
) -> Dump:
    """Everything in `paths` as one cluster. `-` is standard input. Raises ConfigError."""
    names = list(dict.fromkeys(os.fspath(path) for path in paths))
    opener = _Opener(Budget(limits or Limits()), layout, stdin)
    try:
        return _merged([source for name in names for source in opener.sources(name)], names)
    except ConfigError as error:
        raise ConfigError(redact_text(str(error))) from None
    except MemoryError:
        raise ConfigError("the dump does not fit in memory. Capture fewer namespaces.") from None


class _Opener:
    def __init__(self, budget: Budget, layout: Layout | None, stdin: IO[bytes] | None) -> None:
        self._budget, self._layout, self._stdin = budget, layout, stdin

    def sources(self, name: str) -> list[DumpSource]:
        try:
            if name == "-":
                return [self._file(_STDIN, self._standard_input())]
            path = Path(name).expanduser()
            if path.is_dir():
                return self._folder(path)
            with path.open("rb") as file:
                return [self._file(name, file)]
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ConfigError(
                f"cannot read {name} ({cause}). Check the path and its permissions."
            ) from None

    def _standard_input(self) -> IO[bytes]:
        stdin = self._stdin or sys.stdin.buffer
        if stdin.isatty():
            raise ConfigError("nothing is piped in. Try: kubectl get ... -o yaml | fleetmedic ...")
        return stdin

    def _file(self, name: str, file: IO[bytes]) -> DumpSource:
        if not file.seekable():
            file = io.BytesIO(Member(name, file, 0, Budget(self._budget.limits)).read())
        source = DumpSource(name, self._budget, self._layout)
        source.read(members(file, name, self._budget))
        return source

    def _folder(self, folder: Path) -> list[DumpSource]:
        """Each archive in a folder is a source of its own."""
        source = DumpSource(str(folder), self._budget, self._layout)
        archives: list[Path] = []

        def loose_files() -> Iterator[Member]:
            top = Path(folder.resolve().name)
            for path in files_in(folder, self._budget):
                name = (top / path.relative_to(folder)).as_posix()
                try:
                    with path.open("rb") as file:
                        member = Member(name, file, path.stat().st_size, self._budget)
                        if is_archive(member.head):
                            archives.append(path)
                        else:
                            yield member
                except OSError as error:
                    source.unreadable.append(name)
                    source.warnings.append(f"Left out {name} ({error.strerror}).")

        source.read(loose_files())
        inner = []
        for path in archives:
            try:
                inner += self.sources(str(path))
            except LimitExceeded:
                raise
            except ConfigError as error:
                source.warnings.append(f"Left out {error}")
        return [source, *inner]


def _merged(sources: list[DumpSource], names: list[str]) -> Dump:
    warnings = [warning for source in sources for warning in source.warnings]
    snapshots = [snapshot for source in sources for snapshot in source.snapshots]
    parts = [snapshot[0] for snapshot in snapshots]
    parts += [source.capture for source in sources if source.capture]
    label = ", ".join(_STDIN if name == "-" else name for name in names)
    if not parts:
        raise ConfigError(
            f"{label} contains no Kubernetes objects or pod logs. "
            + (warnings[0] if warnings else "Save them with `kubectl get ... -o yaml`.")
        )
    warnings += [
        f"{source.name} contains no Kubernetes objects or pod logs."
        for source in sources
        if source.name in (*names, _STDIN)
        and not (source.capture or source.snapshots or Path(source.name).is_dir())
    ]
    times = [part.newest for part in parts if part.newest]
    if times and max(times) - min(times) > timedelta(hours=1):
        warnings.append("The files may be from different times. Ages count from the latest.")
    saved = [(first.newest, first.time_basis) for first, *_ in snapshots if first.newest]
    dated = (each.capture.newest for each in sources if each.support_bundle.is_dated)
    saved += [(time, "exact") for time in dated if time]
    captured_at = max(times, default=datetime.now(UTC)).astimezone(UTC)
    main, others = Capture(), dict[str, Capture]()
    for part in parts:
        main.merge(part)
    main.context, main.server = main.context or redact_text(label), main.server or "files"
    for part in (part for snapshot in snapshots for part in snapshot[1:]):
        others.setdefault(part.context, Capture()).merge(part)
    if len({snapshot[0].server for snapshot in snapshots}) > 1:
        warnings.append("The snapshots are of different servers, and are read as one cluster.")
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"And {len(warnings) - MAX_WARNINGS:,} more warnings."]
    return Dump(
        main,
        captured_at,
        time_is_exact=(captured_at, "exact") in saved,
        snapshot_times=saved,
        warnings=[redact_text(warning) for warning in warnings],
        others={
            name: Dump(each, each.newest or captured_at, placeholder="DOWNSTREAM")
            for name, each in others.items()
        },
    )
