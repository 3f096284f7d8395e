"""Sending reads: a few at a time, again where that can help, and always within the timeout."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kube.errors import KubeError, Unreachable
from kube.kubeconfig import Context
from kube.live.credentials import Credential, Credentials
from kube.live.exchange import Exchange, NoAnswer, Reply
from kube.live.failures import Status, one_line, rejects_credentials, server_fault
from kube.live.server_time import ServerTime
from kube.live.wire import CONCURRENCY, Request, Wire, without_echo

_PAUSES = (0.1, 0.4)
_MAX_THROTTLED = 10
_GATEWAY_FAULTS = (502, 503, 504)
# Unlike /version this needs etcd too. Being forbidden is an answer like any other.
_PROBE = Request("get namespaces default", "/api/v1/namespaces/default")


class Stream(NamedTuple):
    """`reply` sends the request, and blocks until the answer ends or is `cut`."""

    reply: Callable[[], Reply]
    cut: Callable[[], None]


class ReadTransport:
    def __init__(
        self, context: Context, credentials: Credentials, timeout: float, *, renews: bool = True
    ) -> None:
        self._renews = renews
        self.server = context.server
        self.server_time = ServerTime()
        self._wire = Wire(context)
        self._credentials = credentials
        self._timeout = timeout
        self._slots = threading.BoundedSemaphore(CONCURRENCY)
        self._outage = Outage(self._answers, patience=min(1.0, timeout / 2))

    def fetch(self, request: Request) -> Reply:
        """The server's last answer, whatever its status."""
        credential = self._credentials.current()
        send = self._wire.prepare(request, credential)
        started = time.monotonic()
        reply = self._persist(send, started + self._timeout)
        if self._renews and rejects_credentials(reply) and not Status.of(reply).from_kubelet:
            remaining = started + self._timeout - time.monotonic()
            if renewed := self._renewed(credential):
                send = self._wire.prepare(request, renewed)
                return self._persist(send, time.monotonic() + remaining)
        return reply

    def stream(self, request: Request, sink: Callable[[bytes], None], seconds: float) -> Stream:
        """A request whose answer goes on arriving for so many seconds. It is sent only once."""
        credential = self._credentials.current()
        open_response = self._wire.opener(request, credential)
        exchange = Exchange(partial(open_response, seconds + self._timeout), sink)

        def reply() -> Reply:
            try:
                return without_echo(exchange.result(self._timeout, seconds), credential)
            except NoAnswer as error:
                raise self._unreachable(str(error)) from None

        return Stream(reply, exchange.abandon)

    def _renewed(self, rejected: Credential) -> Credential | None:
        self._credentials.reject(rejected)
        credential = self._credentials.current()
        return credential if credential != rejected else None

    def _persist(self, send: Callable[[float], Reply], deadline: float) -> Reply:
        if not self._slots.acquire(timeout=max(0, deadline - time.monotonic())):
            raise self._unreachable("no answer in time")
        try:
            if cause := self._outage.cause():
                raise self._unreachable(cause)
            reply = _with_retries(self.server_time.watching(send), deadline)
        except NoAnswer as error:
            self._outage.begin(str(error))
            raise self._unreachable(str(error)) from None
        else:
            if reply.status in _GATEWAY_FAULTS:
                self._outage.begin(server_fault(reply))
            return reply
        finally:
            self._slots.release()

    def _answers(self) -> bool:
        try:
            send = self._wire.prepare(_PROBE, self._credentials.current())
            return send(self._timeout).status not in _GATEWAY_FAULTS
        except (NoAnswer, KubeError):
            return False

    def _unreachable(self, cause: str) -> Unreachable:
        cause = cause.replace("no answer in time", f"no answer in {self._timeout:g}s")
        return Unreachable(one_line(f"unreachable: {self.server}: {cause}"))


def _with_retries(send: Callable[[float], Reply], deadline: float) -> Reply:
    pauses, throttled = iter(_PAUSES), 0
    while True:
        try:
            reply = send(deadline - time.monotonic())
        except NoAnswer as error:
            # A refused connection or a bad certificate will be the same in a moment.
            if error.sent and _sleep(next(pauses, None), deadline):
                continue
            raise
        pause = None
        if reply.status == 429 and throttled < _MAX_THROTTLED:
            throttled += 1
            pause = _retry_after(reply, default=1.0)
        elif reply.status >= 500 and (pause := next(pauses, None)):
            pause = _retry_after(reply, default=pause)
        if not _sleep(pause, deadline):
            return reply


def _retry_after(reply: Reply, default: float) -> float:
    seconds = reply.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else default


def _sleep(seconds: float | None, deadline: float) -> bool:
    """Only if that leaves time for another try."""
    if seconds is None or time.monotonic() + seconds + _PAUSES[0] >= deadline:
        return False
    time.sleep(seconds)
    return True


class Outage:
    """Once a request has gone unanswered, later ones depend on a probe in the background.

    They wait only for the first `patience` seconds of a probe. That is enough for a server that
    works, so one slow resource does not condemn the others.
    """

    def __init__(self, answers: Callable[[], bool], patience: float) -> None:
        self._answers = answers
        self._patience = patience
        self._lock = threading.Lock()
        self._cause = ""
        self._probe: threading.Thread | None = None
        self._patient_until = 0.0

    def begin(self, cause: str) -> None:
        self._cause = cause

    def cause(self) -> str:
        """Why the server cannot be reached, or nothing if a request is worth trying."""
        with self._lock:
            if not self._cause:
                return ""
            if not (self._probe and self._probe.is_alive()):
                self._probe = threading.Thread(target=self._look, name="kube-probe", daemon=True)
                self._patient_until = time.monotonic() + self._patience
                self._probe.start()
            probe = self._probe
        probe.join(self._patient_until - time.monotonic())
        return self._cause

    def _look(self) -> None:
        if self._answers():
            self._cause = ""
