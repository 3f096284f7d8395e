"""One request and its answer, under a deadline that nothing on the network can stretch.

Socket timeouts start again with every byte and do not cover name lookups. So the exchange runs
in a thread of its own, and whoever waits for it can cut the connection.
"""

import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

MAX_ANSWER = 1024 * 1024 * 1024
_CHUNK = 256 * 1024


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytearray = field(repr=False)

    @property
    def audit_id(self) -> str:
        return "".join(filter(str.isprintable, self.headers.get("Audit-Id", "")[:80]))


class NoAnswer(Exception):
    """Unless `sent`, no byte of the request has left, and none will."""

    def __init__(self, cause: str, *, sent: bool) -> None:
        super().__init__(cause)
        self.sent = sent


class Exchange(threading.Thread):
    """With a `sink`, a successful answer's body goes there as it arrives, after an empty piece."""

    def __init__(
        self,
        open_response: Callable[[], "BaseHTTPResponse"],
        sink: Callable[[bytes], None] | None = None,
    ) -> None:
        super().__init__(name="kube-exchange", daemon=True)
        self._open_response, self._sink = open_response, sink
        self._guard = threading.Lock()
        self._socket: socket.socket | None = None
        self._sent = self._abandoned = self._streaming = False
        self._reply: Reply | None = None
        self._cause = "no answer in time"

    def result(self, seconds: float, seconds_to_stream: float = 0) -> Reply:
        self.start()
        try:
            self.join(min(seconds, threading.TIMEOUT_MAX))
            if self._streaming:
                self.join(seconds_to_stream)
        finally:
            self.abandon()
        if self._reply is None:
            raise NoAnswer(self._cause, sent=self._sent)
        return self._reply

    def abandon(self) -> None:
        with self._guard:
            self._abandoned = True
            if self._socket:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)

    def before_sending(self, descriptor: int) -> None:
        with self._guard:
            if self._abandoned:
                raise TimeoutError
            self._sent = True
            # A duplicate can be shut down without disturbing the TLS state that this thread owns.
            self._socket = socket.socket(fileno=os.dup(descriptor))

    def run(self) -> None:
        try:
            response, body = self._open_response(), bytearray()
            if self._sink and response.status == 200:
                self._streaming = True
                self._sink(b"")
                while chunk := response.read1(_CHUNK, decode_content=True):
                    self._sink(chunk)
            for chunk in response.stream(_CHUNK, decode_content=True):
                body += chunk
                if len(body) > MAX_ANSWER:
                    response.close()
                    self._cause = f"the answer is larger than {MAX_ANSWER >> 20} MiB"
                    return
            self._reply = Reply(response.status, response.headers, body)
        except Exception as error:
            if not self._abandoned:
                self._cause = _explain(error)
        finally:
            with self._guard:
                if self._socket:
                    self._socket.close()
                    self._socket = None


class Supervised:
    """Mixed into urllib3's connections, to tell the Exchange when its request starts to leave."""

    _spent = False

    @property
    def is_connected(self) -> bool:
        """A proxy may honour `Connection: close` without saying so, and a moment later."""
        return not self._spent and super().is_connected  # type: ignore[misc]

    def request(self: Any, *arguments: Any, **options: Any) -> None:
        self._spent = (options.get("headers") or {}).get("Connection") == "close"
        if self.is_closed:
            self.connect()
        cast(Exchange, threading.current_thread()).before_sending(self.sock.fileno())
        super().request(*arguments, **options)  # type: ignore[misc]


def _explain(error: Exception) -> str:
    chain = list(_causes(error))
    proxied = "Proxy" in type(error).__name__ or "SOCKS" in str(error)
    prefix = "through the proxy: " if proxied else ""
    for cause in chain:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"{prefix}its certificate is not trusted "
                f"({getattr(cause, 'verify_message', cause)}). "
                "Check certificate-authority and tls-server-name in the kubeconfig"
            )
        if isinstance(cause, TimeoutError):
            return f"{prefix}no answer in time"
        if isinstance(cause, ssl.SSLError):
            return f"{prefix}TLS failed ({cause.reason or 'connection closed'})"
        if isinstance(cause, OSError) and cause.strerror:
            return prefix + cause.strerror.lower()
    if type(error).__name__ == "ProtocolError":
        return "the connection broke before the answer was complete"
    return prefix + str(chain[-1])


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
