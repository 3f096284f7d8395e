"""A real API server, reached through the REST layer of the official client."""

from kube.access import Endpoint, Reader, Writer
from kube.kubeconfig import Context
from kube.live.credentials import Credentials, Terminal
from kube.live.discovery import Discovery
from kube.live.reader import LiveReader
from kube.live.transport import ReadTransport
from kube.live.wire import Wire
from kube.live.writer import LiveWriter

__all__ = ["Connection", "Terminal"]


class Connection:
    """Nothing that `reader` holds can send a write. Making one does no I/O.

    `timeout` is the seconds that one request may take, with its retries.
    `terminal()` lends the terminal to an exec plugin. It is entered in the requesting thread.
    """

    def __init__(
        self,
        context: Context,
        *,
        timeout: float,
        terminal: Terminal | None = None,
        kubeconfig: str = "",
    ) -> None:
        self._context = context
        self._timeout = timeout
        self._credentials = Credentials(context, timeout, terminal)
        self._transport = ReadTransport(context, self._credentials, timeout)
        self._discovery = Discovery(self._transport)
        endpoint = Endpoint(context.name, context.server, "live", kubeconfig)
        self._reader = LiveReader(endpoint, context.user_name, self._transport, self._discovery)
        self.reader: Reader = self._reader

    def clock_offset(self) -> float:
        """The seconds by which the server's clock is ahead of ours, going by its answers so far."""
        return self._transport.server_time.offset()

    def login(self) -> str:
        """The name that Rancher gave beside the user's id, when the reader last asked for that."""
        return self._reader.login

    def writer(self) -> Writer:
        wire = Wire(self._context, writable=True)
        return LiveWriter(wire, self._credentials, self._transport, self._discovery, self._timeout)
