"""What an answer other than the expected one means."""

import re
from typing import Self

import msgspec

from kube.errors import Conflict, Forbidden, KubeError, Rejected, Unauthorized, Unreachable
from kube.live.exchange import Reply
from kube.text.redaction import redact_text

MAX_MESSAGE = 500
# Validation errors quote the offending value, which can be a whole object: as JSON, or Go's way.
_QUOTED_OBJECT = re.compile(r"(?:\{|map\[)(?:.*[}\]]|.*)", re.DOTALL)
_RBAC_DENIAL = re.compile(r'" cannot (?!impersonate)\w+ (?:resource|path) "')
_DENIED_USER = re.compile(r'forbidden: User "([^"]+)" cannot ')
# Rancher passes a request with a bad token on as one of these, and RBAC then refuses it.
_NOT_LOGGED_IN = ("system:unauthenticated", "system:cattle:error")


class _Denial(msgspec.Struct):
    """A Status, or the error of Rancher's cluster router, whose keys start with a capital."""

    message: str = ""
    from_rancher: str = msgspec.field(default="", name="Message")


class Details(msgspec.Struct):
    name: str = ""
    kind: str = ""


class Status(msgspec.Struct):
    """The API server's account of a failure. It is empty if something else answered."""

    kind: str = ""
    message: str = ""
    details: Details | None = None

    @classmethod
    def of(cls, reply: Reply) -> Self:
        try:
            status = msgspec.json.decode(reply.body, type=cls)
        except (ValueError, RecursionError):
            return cls()
        return status if status.kind == "Status" else cls()

    @property
    def from_kubelet(self) -> bool:
        return self.details is not None and self.details.kind == "pods/log"

    def is_about(self, name: str, resource: str = "") -> bool:
        details = self.details or Details()
        return bool(name) and details.name == name and resource in ("", details.kind)


def denied_user(reply: Reply) -> str:
    """Who a 403 says that we are, if it does."""
    try:
        denial = msgspec.json.decode(reply.body, type=_Denial) if reply.status == 403 else _Denial()
    except (ValueError, RecursionError):
        return ""
    found = _DENIED_USER.search(denial.message or denial.from_rancher)
    return found[1] if found else ""


def rejects_credentials(reply: Reply) -> bool:
    return reply.status == 401 or denied_user(reply) in _NOT_LOGGED_IN


def one_line(text: str) -> str:
    # The first cut only bounds the work. What it splits lies far beyond the second.
    text = " ".join(redact_text(text[: 40 * MAX_MESSAGE]).split())
    return text if len(text) <= MAX_MESSAGE else text[: MAX_MESSAGE - 1] + "…"


def without_objects(message: str) -> str:
    return _QUOTED_OBJECT.sub("…", redact_text(message), count=1)


def server_fault(reply: Reply) -> str:
    message = without_objects(Status.of(reply).message)
    return f"HTTP {reply.status}" + (message and f": {message}")


def unexpected(reply: Reply) -> str:
    """Describes an answer that says nothing about the request. A page is never quoted."""
    if 300 <= reply.status < 400:
        return (
            f"it redirects (HTTP {reply.status}), perhaps to a login page. "
            "Check the server's URL in the kubeconfig"
        )
    if reply.status >= 500:
        return server_fault(reply)
    page = "a web page" if "html" in reply.headers.get("Content-Type", "") else "something else"
    return (
        f"{page} answered (HTTP {reply.status}) in place of the Kubernetes API. "
        "Check the server's URL in the kubeconfig, and any login in front of it"
    )


def unusable(server: str, what: str, reply: Reply) -> Unreachable:
    message = f"unreachable: {what} on {server}: {unexpected(reply)}"
    return Unreachable(one_line(message), audit_id=reply.audit_id)


def refusal(what: str, reply: Reply, *, quote: bool = True) -> KubeError | None:
    """The error for an answer that proves that the request was not carried out."""
    if not 400 <= reply.status < 500 or reply.status in (404, 408, 499):
        return None
    message = Status.of(reply).message
    reason = without_objects(message) if quote and message else f"HTTP {reply.status}"
    kind: type[KubeError]
    if "admission webhook" in message or "AdmissionPolicy" in message:
        kind, text = Rejected, f"rejected: {what}: {reason}"
    elif rejects_credentials(reply):
        kind, text = Unauthorized, "unauthorized: the server rejected the credentials. Log in again"
    elif reply.status == 403:
        detail = "" if _RBAC_DENIAL.search(message) else f": {reason}"
        kind, text = Forbidden, f"forbidden: {what}{detail}"
    elif reply.status == 409 or (reply.status == 422 and "metadata.uid: Invalid" in message):
        kind, text = Conflict, f"conflict: {what}: the object changed after it was read"
    elif reply.status == 429:
        kind, text = Rejected, f"throttled: {what}: the server is overloaded. Try again shortly"
    else:
        kind, text = Rejected, f"rejected: {what}: {reason}"
    return kind(one_line(text), audit_id=reply.audit_id)


def read_failure(server: str, what: str, reply: Reply) -> KubeError:
    return refusal(what, reply) or unusable(server, what, reply)
