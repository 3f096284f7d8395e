"""Reads the logs that matter: every replica, init containers, and the run before a crash."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from kube.access import LogLine, PartialList
from kube.objects import Object, is_object, ref_of
from kube.store import selector_of
from kube.text.redaction import without_blocks
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import format_time, parse_time
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of
from runbooks.core.trail import note_due
from runbooks.language import patterns

DEFAULT_SINCE = "20m"
MAX_PODS = 10

# A pod, its container, and whether the previous run is meant.
Source = tuple[str, str, bool]
Index = dict[tuple[str, ...], list[tuple[str, Object]]]

_ESCAPE = re.compile(r'\\+(["/nt])|\\+u00(3c|3e|26)')
_LOGFMT = [re.compile(rf'(?:^| ){key}="((?:[^"\\]|\\.)*)"') for key in ("error", "msg")]
_NAME, _NAMESPACE = (rf"(?P<{each}>[a-z0-9][a-z0-9.-]*)" for each in ("name", "namespace"))
# The ways in which Fleet's controllers name what they reconcile. The most exact comes first.
_OBJECT = [
    re.compile(rf'"(?P<kind>[A-Z]\w+)": ?\{{"name": ?"{_NAME}", ?"namespace": ?"{_NAMESPACE}"'),
    re.compile(rf'(?P<kind>)"namespace": ?"{_NAMESPACE}", ?"name": ?"{_NAME}"'),
    re.compile(rf"(?P<kind>)(?<![\w./-]){_NAMESPACE}/{_NAME}(?![\w/-])"),
]


class LogQuery(NamedTuple):
    namespace: str
    labels: str
    containers: tuple[str, ...]
    matches: tuple[str, ...]
    unless: tuple[str, ...]
    since_seconds: float


class Log(NamedTuple):
    pod: str
    container: str
    previous: bool
    lines: list[LogLine]


def unescape(text: str) -> str:
    """A message reads the same in a plain, logfmt or JSON log."""
    return _ESCAPE.sub(lambda m: chr(int(m[2], 16)) if m[2] else m[1].strip("nt") or " ", text)


def read_logs(
    reader: CachedReader, query: LogQuery, now: datetime
) -> tuple[list[Log], list[Object]]:
    """The logs read, and their recent matching lines, oldest first.

    Finding nothing only counts if every log could be read and at least one had something to say.
    """
    logs = []
    sources, failure = _sources(reader, query)
    is_partial = bool(failure)
    for pod, container, previous in sources:
        try:
            lines = reader.logs(query.namespace, pod, container, previous)
        except Unknown as error:
            # Nodes and archives often lack a previous run, and it never has the newest line.
            failure, is_partial = failure or error, is_partial or not previous
            continue
        if lines:
            logs.append(Log(pod, container, previous, lines))
    oldest = now - timedelta(seconds=query.since_seconds)
    matching = [line for log in logs for line in _matching(log, query, oldest)]
    if not matching and (failure or not logs):
        raise failure or Unknown(f"no pod {query.labels} in {query.namespace} has a log")
    matching.sort(key=lambda line: line["time"] or "")
    if first := next(filter(None, (line["time"] for line in matching)), None):
        note_due(parse_time(first) + (now - oldest))
    return logs, PartialList(matching) if is_partial else matching


def _matching(log: Log, query: LogQuery, oldest: datetime) -> list[Object]:
    found = []
    texts = without_blocks(line.text for line in log.lines)
    for (time, _), raw in zip(log.lines, texts, strict=True):
        if time and time < oldest:
            continue
        text = unescape(raw)
        wanted = not query.matches or any(patterns.search(p, text) for p in query.matches)
        if wanted and not any(patterns.search(p, text) for p in query.unless):
            origin = {"pod": log.pod, "container": log.container, "previous": log.previous}
            said = {"text": text, "message": _message(raw)}
            found.append({"time": time and format_time(time), **said, **origin})
    return found


def _message(raw: str) -> str:
    """What a structured line has to say. A field inside another may be a secret's, and stays."""
    with suppress(ValueError, AttributeError, RecursionError):
        fields = json.loads(raw)
        return str(fields.get("error") or fields.get("msg") or unescape(raw))
    found = next(filter(None, (pattern.search(raw) for pattern in _LOGFMT)), None)
    return unescape(found[1] if found else raw)


def by_object(lines: list[Object]) -> Index:
    """The lines by the namespace and name of what they are about, with its kind if they give it."""
    index: Index = defaultdict(list)
    for line in lines:
        named = next(filter(None, (list(each.finditer(line["text"])) for each in _OBJECT)), [])
        for kind, *path in dict.fromkeys(each.group("kind", "namespace", "name") for each in named):
            index[tuple(path)].append((kind, line))
    return index


def about(index: Index, obj: Object | None) -> list[Object]:
    lines = index.get(ref_of(obj)[1:], []) if obj and is_object(obj) else []
    return [line for kind, line in lines if kind in ("", dig(obj, "kind"))]


def _sources(reader: CachedReader, query: LogQuery) -> tuple[list[Source], Unknown | None]:
    """The logs to read, and why they are not all that there are."""
    try:
        pods = reader.find("pods", query.namespace, query.labels)
    except Unknown:
        if archived := _archived_sources(reader, query):
            return archived, None
        raise
    sources = []
    for pod in pods[:MAX_PODS]:
        restarted = {s.get("name") for s in _both(pod, "status", "Statuses") if _has_crashed(s)}
        for name in (container.get("name") for container in _both(pod, "spec", "s")):
            if not query.containers or name in query.containers:
                runs = (True, False) if name in restarted else (False,)
                sources += [(pod["metadata"]["name"], str(name), previous) for previous in runs]
    if isinstance(pods, PartialList):
        return sources, Unknown(f"not in the dump: all pods {query.labels} in {query.namespace}")
    if len(pods) > MAX_PODS:
        return sources, Unknown(f"only {MAX_PODS} of {len(pods)} pods {query.labels} were read")
    return sources, None


def _both(pod: Object, part: str, ending: str) -> list[Object]:
    return [
        *items_of(dig(pod, part, f"initContainer{ending}")),
        *items_of(dig(pod, part, f"container{ending}")),
    ]


def _has_crashed(status: Object) -> bool:
    return bool(status.get("restartCount") or dig(status, "lastState", "terminated"))


def _archived_sources(reader: CachedReader, query: LogQuery) -> list[Source]:
    """Some archives hold logs and no pods. A workload's pods are named after its `app` label."""
    app = selector_of(query.labels).equalities.get("app")
    if not app:
        return []
    return [
        (pod, container, previous)
        for pod, container in reader.uncached.logged_containers(query.namespace)
        if pod.startswith(f"{app}-") and container in ("", *(query.containers or [container]))
        for previous in (True, False)
    ]
