"""The snapshot format: one JSON document, described in docs/dumps.md."""

import gzip
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from kube import errors
from kube.access import LogLine
from kube.dumps.capture import Capture, Coverage, LogKey, ReadKey, TimeBasis
from kube.dumps.printed import is_object
from kube.dumps.recorder import Recorder
from kube.errors import ConfigError, KubeError
from kube.objects import Object
from kube.store import selector_of
from kube.stripping import strip_secrets
from kube.text.redaction import redact_address, redact_lines, redact_text, without_controls

FORMAT = "fleetmedic-snapshot"
VERSION = 1

_Time = Annotated[datetime, msgspec.Meta(tz=True)]
# These names are stored, so they stay when a class is renamed.
_ERRORS = {
    "KubeError": errors.KubeError,
    "ConfigError": errors.ConfigError,
    "NoKubeconfig": errors.NoKubeconfig,
    "NotFound": errors.NotFound,
    "NotInstalled": errors.NotInstalled,
    "NotCaptured": errors.NotCaptured,
    "NoSuchLog": errors.NoSuchLog,
    "Forbidden": errors.Forbidden,
    "Unauthorized": errors.Unauthorized,
    "Conflict": errors.Conflict,
    "Rejected": errors.Rejected,
    "Unreachable": errors.Unreachable,
    "OutcomeUnknown": errors.OutcomeUnknown,
}
_ERROR_NAMES = {error: name for name, error in _ERRORS.items()}


class _Record(msgspec.Struct, rename="camel", omit_defaults=True):
    pass


class _List(_Record):
    resource: str
    namespace: str = ""
    labels: str = ""
    partial: bool = False
    names: list[str] | None = None


class _Log(_Record):
    namespace: str
    pod: str
    container: str
    previous: bool
    lines: list[tuple[_Time | None, str]]


class _Failure(_Record):
    verb: str
    resource: str
    namespace: str
    detail: str
    error: str
    message: str


class _Cluster(_Record):
    context: str
    server: str
    facts: dict[str, str]
    lists: list[_List]
    failures: list[_Failure]
    objects: dict[str, list[Object]]
    logs: list[_Log]


class _Snapshot(_Record):
    format: str
    version: int
    captured_at: _Time
    clusters: Annotated[list[_Cluster], msgspec.Meta(min_length=1)]
    time_basis: TimeBasis = "exact"


def write_snapshot(
    path: str | os.PathLike[str],
    recorders: Sequence[Recorder],
    captured_at: datetime,
    redact: Callable[[Object], Object],
    time_basis: TimeBasis = "exact",
) -> None:
    """The first recorder is the main cluster. A name that ends in `gz` is compressed."""
    clusters = [_saved(recorder.capture, redact) for recorder in recorders]
    snapshot = _Snapshot(FORMAT, VERSION, captured_at.astimezone(UTC), clusters, time_basis)
    # Indented, because people read a snapshot before they send it.
    data = json.dumps(msgspec.to_builtins(snapshot), indent=1).encode() + b"\n"
    target = Path(path)
    try:
        _write_privately(target, gzip.compress(data, 6) if target.suffix.endswith("gz") else data)
    except OSError as error:
        problem = f"cannot write {target} ({error.strerror}). Choose another file name or folder."
        raise ConfigError(redact_text(problem)) from None


def _write_privately(target: Path, data: bytes) -> None:
    if target.exists() and not target.is_file():
        raise OSError(0, "it is not a regular file")
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".snapshot-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(temporary).replace(target)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _saved(capture: Capture, redact: Callable[[Object], Object]) -> _Cluster:
    lists = [
        _List(resource, *scope)
        for resource, scopes in sorted(capture.scopes.items())
        for scope in sorted(scopes)
    ]
    lists += [_List(*where, partial=True) for where in sorted(capture.filtered)]
    lists += [
        _List("secrets", *scope, names=[redact_text(name) for name in names])
        for scope, names in sorted(capture.selected_secrets.items())
    ]
    return _Cluster(
        without_controls(capture.context),
        redact_address(capture.server),
        {name: without_controls(fact) for name, fact in sorted(capture.facts.items())},
        lists,
        [
            _saved_failure(request, capture.failures[request])
            for request in sorted(capture.failures)
        ],
        {
            resource: [_keeping_unknown_keys(obj, redact) for obj in capture.store.select(resource)]
            for resource in sorted(capture.resources)
        },
        [_saved_log(key, capture.logs[key]) for key in sorted(capture.logs)],
    )


def _saved_failure(request: ReadKey, error: KubeError) -> _Failure:
    kind = next(_ERROR_NAMES[each] for each in type(error).__mro__ if each in _ERROR_NAMES)
    verb, resource, namespace, detail = request
    if verb == "get":
        detail = redact_text(detail)
    return _Failure(verb, resource, namespace, detail, kind, redact_text(str(error)))


def _saved_log(key: LogKey, lines: list[LogLine]) -> _Log:
    texts = redact_lines(line.text for line in lines)
    return _Log(*key, [(line.time, text) for line, text in zip(lines, texts, strict=True)])


def _keeping_unknown_keys(obj: Object, change: Callable[[Object], Object]) -> Object:
    """Sanitizing would say of a Secret that was only listed that it has no keys."""
    only_listed = obj.get("kind") == "Secret" and "keys" not in obj
    changed = change(obj)
    return {key: value for key, value in changed.items() if key != "keys" or not only_listed}


def is_snapshot(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


def read_snapshot(data: Object, name: str) -> list[Capture]:
    """The main cluster comes first. `newest` is the time of capture."""
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ConfigError(
            f"{name} is a snapshot of version {version}, and this fleetmedic reads version "
            f"{VERSION}. Upgrade fleetmedic."
        )
    try:
        snapshot = msgspec.convert(data, _Snapshot)
        return [_restored(cluster, snapshot) for cluster in snapshot.clusters]
    except (ValueError, KubeError) as error:
        raise ConfigError(f"{name} is a damaged snapshot ({error}). Take it again.") from None


def _restored(cluster: _Cluster, snapshot: _Snapshot) -> Capture:
    capture = Capture(cluster.context, cluster.server)
    capture.facts = cluster.facts
    capture.newest, capture.time_basis = snapshot.captured_at, snapshot.time_basis
    for resource, objects in cluster.objects.items():
        for obj in objects:
            if not is_object(obj):
                raise ValueError(f"one of its {resource[:80]} has no kind or name")
            capture.put(resource, _keeping_unknown_keys(obj, strip_secrets))
    for listed in cluster.lists:
        selector_of(listed.labels)
        scope = Coverage(listed.namespace, listed.labels)
        if listed.partial:
            capture.filtered.add((listed.resource, listed.namespace))
        elif listed.names is not None:
            capture.selected_secrets[scope] = listed.names
        else:
            capture.scopes[listed.resource].add(scope)
    for log in cluster.logs:
        key = LogKey(log.namespace, log.pod, log.container, log.previous)
        capture.logs[key] = [LogLine(*line) for line in log.lines]
    for failure in cluster.failures:
        if failure.verb == "list":
            selector_of(failure.detail)
        request = ReadKey(failure.verb, failure.resource, failure.namespace, failure.detail)
        error = _ERRORS.get(failure.error, KubeError)
        capture.failures[request] = error(redact_text(failure.message))
    return capture
