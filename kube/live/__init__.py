"""A real API server, reached through the REST layer of the official client."""

from copy import copy
from dataclasses import replace
from urllib.parse import urlsplit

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
        endpoint = Endpoint(context.name, context.server, "live", kubeconfig)
        self._open(context, endpoint, Credentials(context, timeout, terminal), timeout)

    def _open(
        self, context: Context, endpoint: Endpoint, credentials: Credentials, timeout: float
    ) -> None:
        self._context, self._credentials, self._timeout = context, credentials, timeout
        # That another path refuses the credential is no reason to log in again.
        self._transport = ReadTransport(context, credentials, timeout, renews=not endpoint.via)
        self._discovery = Discovery(self._transport)
        self._reader = LiveReader(endpoint, context.user_name, self._transport, self._discovery)
        self.reader: Reader = self._reader

    def at_path(self, path: str, name: str) -> "Connection":
        """The same login, for an API server that the same host serves under another path."""
        own = urlsplit(self._context.server)
        server = f"{own.scheme}://{own.netloc}/{path.strip('/')}"
        endpoint = replace(
            self.reader.endpoint, context=name, server=server, via=self._context.name
        )
        other = copy(self)
        other._open(
            replace(self._context, server=server), endpoint, self._credentials, self._timeout
        )
        return other

    def clock_offset(self) -> float:
        """The seconds by which the server's clock is ahead of ours, going by its answers so far."""
        return self._transport.server_time.offset()

    def login(self) -> str:
        """The name that Rancher gave beside the user's id, when the reader last asked for that."""
        return self._reader.login

    def named_in_rights(self, resource: str) -> list[str]:
        """The objects of a cluster-wide kind that the user's roles name one by one."""
        return self._reader.named_in_rights(resource)

    def writer(self) -> Writer:
        wire = Wire(self._context, writable=True)
        return LiveWriter(wire, self._credentials, self._transport, self._discovery, self._timeout)
