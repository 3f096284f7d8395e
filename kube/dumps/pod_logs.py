"""Pod logs as `cluster-info dump`, Rancher's logs collector and a support bundle save them."""

import json
import re

from kube.access import LogLine
from kube.dumps.capture import Capture, LogKey
from kube.dumps.printed import parse_time

MAX_LINES = 2000
MAX_LOG_BYTES = 1 << 20

_START = re.compile(r"^==== START logs for container (\S+) of pod (\S+)/(\S+) ====\n", re.M)
_KUBELET_FILE = re.compile(
    r"(?:^|/)podlogs/(?P<namespace>[^/_]+)_(?P<pod>[^/_]+)_[^/_]+/(?P<container>[^/]+)/"
    r"(?P<run>\d{1,9})\.log\Z"
)
_DOCKER_FILE = re.compile(
    r"(?:^|/)podlogs/k8s_(?P<container>[^/_]+)_(?P<pod>[^/_]+)_(?P<namespace>[^/_]+)_[^/_]+_"
    r"(?P<run>\d{1,9})\Z"
)
_JOINED_FILE = re.compile(r"(?:^|/)podlogs/(?P<name>[^/_]+?)(?P<previous>-previous)?\Z")
_BUNDLED_FILE = re.compile(
    r"(?:^|/)logs/(?P<namespace>[a-z0-9-]+)/(?P<pod>[a-z0-9.-]+)/(?P<container>[a-z0-9-]+)"
    r"\.log(?P<previous>\.1)?\Z"
)
_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\S{9,30}) (?:std(?:out|err) ([FP]) ?)?")
# The tools write their own errors where the log should be.
_NO_LOG = re.compile(
    r"Error from server|error: |Unable to connect to the server|The connection to the server"
    r"|Request log error|unable to retrieve container logs|Error response from daemon"
    r"|E\d{4} .{0,60} memcache\.go"
)


def is_collected_log(name: str) -> bool:
    patterns = (_KUBELET_FILE, _DOCKER_FILE, _JOINED_FILE, _BUNDLED_FILE)
    return any(pattern.search(name) for pattern in patterns)


class CollectedLogs:
    """Logs in files of their own. Which run is the current one shows only once all are seen."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._runs: dict[LogKey, dict[int, str]] = {}

    def add(self, name: str, text: str) -> None:
        if found := _KUBELET_FILE.search(name) or _DOCKER_FILE.search(name):
            key = LogKey(found["namespace"], found["pod"], found["container"])
            self._runs.setdefault(key, {})[int(found["run"])] = text
        elif found := _BUNDLED_FILE.search(name):
            key = LogKey(found["namespace"], found["pod"], found["container"])
            _add_log(self._capture, key._replace(previous=bool(found["previous"])), text)
        # An empty file is also what a failed request leaves behind.
        elif (found := _JOINED_FILE.search(name)) and text.strip():
            _add_log(self._capture, LogKey("", found["name"], "", bool(found["previous"])), text)

    def finish(self) -> None:
        for key, runs in self._runs.items():
            for previous, run in zip((False, True), sorted(runs, reverse=True), strict=False):
                _add_log(self._capture, key._replace(previous=previous), runs[run])


def take_log_sections(capture: Capture, text: str) -> str:
    """Take in the logs that `cluster-info dump` has marked, and return the text around them."""
    if "==== START" not in text:
        return text
    rest, position = [], 0
    while start := _START.search(text, position):
        container, namespace, pod = start.groups()
        rest.append(text[position : start.start()])
        closing = start[0].replace("START", "END", 1).rstrip()
        end = text.find(closing, start.end())
        end = len(text) if end < 0 else end
        _add_log(capture, LogKey(namespace, pod, container), text[start.end() : end])
        position = end + len(closing)
    return "".join(rest) + text[position:]


def _add_log(capture: Capture, key: LogKey, text: str) -> None:
    rows = text.removesuffix("\n").rsplit("\n", MAX_LINES)[-MAX_LINES:] if text else []
    if rows and all(map(_NO_LOG.match, rows)):
        return
    lines: list[LogLine] = []
    unfinished: list[str] = []
    for row in rows:
        line, goes_on = _parse_row(row)
        unfinished.append(line.text)
        if not goes_on:
            lines.append(LogLine(line.time, "".join(unfinished)))
            unfinished = []
    capture.logs[key] = lines
    capture.saw(lines[-1].time if lines else None)


def _parse_row(row: str) -> tuple[LogLine, bool]:
    """Also whether the container runtime has split the line here."""
    if (stamp := _STAMP.match(row)) and (time := parse_time(stamp[1])):
        return LogLine(time, row[stamp.end() :]), stamp[2] == "P"
    if row.startswith('{"log":"'):
        try:
            entry = json.loads(row)
            return LogLine(parse_time(entry["time"]), entry["log"].removesuffix("\n")), False
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            pass
    return LogLine(None, row), False
