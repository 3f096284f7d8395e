"""The only way to the server. One that is not writable refuses anything but reads."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from kube.kubeconfig import Context
from kube.live.credentials import Credential
from kube.live.exchange import Exchange, Reply

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

    from kube.live.client import Client

CONCURRENCY = 8
# Each watch holds one for as long as it lasts.
_CONNECTIONS = 64
JSON = "application/json"
ACCESS_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
RULES_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
IDENTITY_REVIEW = "/apis/authentication.k8s.io/v1/selfsubjectreviews"


@dataclass(frozen=True)
class Request:
    """`what` names it in errors, as in `list secrets in shop`. `path` is already escaped."""

    what: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: Any = field(default=None, repr=False)
    accept: str = JSON
    content_type: str = JSON

    @property
    def is_read(self) -> bool:
        is_review = self.path in (ACCESS_REVIEW, IDENTITY_REVIEW, RULES_REVIEW)
        return self.method == "GET" or (self.method == "POST" and is_review)


class Wire:
    def __init__(self, context: Context, *, writable: bool = False) -> None:
        self.server = context.server
        self._context = context
        self._writable = writable
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._certificate = b""

    def prepare(self, request: Request, credential: Credential) -> Callable[[float], Reply]:
        """Do the slow local work. The result sends the request once, within so many seconds."""
        open_response = self.opener(request, credential)

        def send(seconds: float) -> Reply:
            seconds = max(seconds, 0.001)
            exchange = Exchange(partial(open_response, seconds + 1))
            return without_echo(exchange.result(seconds), credential)

        return send

    def opener(
        self, request: Request, credential: Credential
    ) -> Callable[[float], "BaseHTTPResponse"]:
        """For an Exchange to call, with the seconds for which its socket may be silent."""
        if not (self._writable or request.is_read):
            raise PermissionError(f"a read-only connection cannot send {request.method}")
        client = self._client_for(credential)
        path = request.path + (f"?{urlencode(request.query)}" if request.query else "")
        headers = {"Accept": request.accept}
        if credential.authorization:
            headers["Authorization"] = credential.authorization
        if request.body is not None:
            headers["Content-Type"] = request.content_type
        if self._writable:
            # A kept connection may have died unnoticed, and would leave the next write in doubt.
            headers["Connection"] = "close"
        return partial(client.open, request.method, path, headers, request.body)

    def _client_for(self, credential: Credential) -> "Client":
        with self._lock:
            from kube.live.client import Client

            if self._client is None or credential.certificate != self._certificate:
                self._client = Client(self._context, credential, _CONNECTIONS)
                self._certificate = credential.certificate
            return self._client


def without_echo(reply: Reply, credential: Credential) -> Reply:
    """Gateways quote the token in their errors, and no pattern can know its shape."""
    token = credential.authorization.partition(" ")[2].encode()
    if reply.status < 300 or len(token) < 8:
        return reply
    return replace(reply, body=reply.body.replace(token, b"[redacted]"))
