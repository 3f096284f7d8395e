"""What the server relays from a kubelet."""

import re
from datetime import datetime

from kube.access import LogLine
from kube.errors import KubeError, NoSuchLog, Unreachable
from kube.live.exchange import Reply
from kube.live.failures import Status, one_line, server_fault
from kube.objects import Ref

_NEVER_RAN = re.compile(
    "is waiting to start|previous terminated container|is not valid for pod"
    "|is not available|is terminated|does not have a host assigned"
)
# A kubelet says this with status 200 once the runtime has removed the container.
_REMOVED = b"unable to retrieve container logs for "
_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))(?: |$)")


def log_failure(pod: Ref, container: str, reply: Reply) -> KubeError | None:
    """The failures that only logs have. A kubelet's 401 or 404 is not about the user or the pod."""
    subject = f"container {container} of pod {pod.path}"
    if reply.status == 204:
        return NoSuchLog(one_line(f"{subject} has no log: the pod is not on a node yet"))
    if reply.status == 200:
        removed = reply.body.startswith(_REMOVED)
        return NoSuchLog(one_line(f"the log of {subject} was removed")) if removed else None
    status = Status.of(reply)
    if reply.status == 400 and _NEVER_RAN.search(status.message):
        return NoSuchLog(one_line(f"{subject} has no log: {status.message}"))
    node_missing = reply.status == 404 and status.details and status.details.kind == "pods"
    if status.from_kubelet or (node_missing and not status.is_about(pod.name)):
        message = f"unreachable: the node of pod {pod.path} gave no log ({server_fault(reply)})"
        return Unreachable(one_line(message), audit_id=reply.audit_id)
    return None


def parse_log(body: bytearray) -> list[LogLine]:
    text = body.decode(errors="replace")
    return [_line(line) for line in text.removesuffix("\n").split("\n")] if text else []


def _line(line: str) -> LogLine:
    line = line.removesuffix("\r")
    if stamp := _STAMP.match(line):
        try:
            return LogLine(datetime.fromisoformat(stamp[1]), line[stamp.end() :])
        except ValueError:
            pass
    return LogLine(None, line)
