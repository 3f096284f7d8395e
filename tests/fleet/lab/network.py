"""The only network that containers have: a few names, relayed to the tests' own servers.

Some listeners of Fleet and Rancher bind every interface and cannot be moved, so each container
gets a network of its own with nothing but loopback in it.
"""

import contextlib
import socket
import sys
import threading
from functools import partial
from pathlib import Path

from tests.fleet.lab import enter

MANAGER = "manager.fleet.test"
EDGE = "edge.fleet.test"
NEWCOMER = "new.fleet.test"
GIT = "git.fleet.test"
RANCHER = "rancher.fleet.test"
HOSTS = {
    MANAGER: "127.0.1.1",
    EDGE: "127.0.1.2",
    GIT: "127.0.1.3",
    NEWCOMER: "127.0.1.4",
    RANCHER: "127.0.1.5",
}
API_PORT, HTTP_PORT, HTTPS_PORT = 6443, 8000, 8443
ENDPOINTS = (
    *((host, API_PORT) for host in (MANAGER, EDGE, NEWCOMER)),
    (GIT, HTTP_PORT),
    (GIT, HTTPS_PORT),
    (RANCHER, HTTPS_PORT),
)
PYTHON = Path(sys.executable).resolve()


def in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


class Link:
    """Connects one sandbox. `routes` maps each of its `endpoints` to a port on 127.0.0.1."""

    def __init__(self, path, routes, endpoints=ENDPOINTS):
        self.pid = None
        self.path, self._routes, self._endpoints = path, routes, endpoints
        self._sockets = [socket.create_server(str(path), family=socket.AF_UNIX)]
        self._lock = threading.Lock()
        in_background(self._take_over)

    def entrance(self, script=enter.__file__, handover=None):
        """What a sandbox's command starts with. The two paths are as the sandbox sees them."""
        addresses = ",".join(f"{HOSTS.get(host, host)}:{port}" for host, port in self._endpoints)
        return [PYTHON, "-IS", script, handover or self.path, addresses]

    def connect(self, port):
        """To a port inside, if the sandbox has LAB_SERVES in its environment."""
        with self._lock:
            self._inside.send(b".")
            [descriptor] = socket.recv_fds(self._inside, 1, 1)[1]
        with contextlib.ExitStack() as stack:
            connection = stack.enter_context(socket.socket(fileno=descriptor))
            connection.connect(("127.0.0.1", port))
            stack.pop_all()
        return connection

    def close(self):
        hang_up(*self._sockets)
        for each in self._sockets:
            each.close()

    def _take_over(self):
        with contextlib.suppress(OSError):
            self._inside = self._sockets[0].accept()[0]
            self._sockets.append(self._inside)
            pid, descriptors, _, _ = socket.recv_fds(self._inside, 16, len(self._endpoints))
            for endpoint, descriptor in zip(self._endpoints, descriptors, strict=False):
                self._sockets.append(socket.socket(fileno=descriptor))
                in_background(serve, self._sockets[-1], partial(self._dial, endpoint))
            self.pid = int(pid or 0)

    def _dial(self, endpoint):
        return socket.create_connection(("127.0.0.1", self._routes[endpoint]))


def serve(listener, dial):
    """Joins each connection that comes in with one from `dial()`."""
    with contextlib.suppress(OSError):
        while True:
            in_background(_relay, listener.accept()[0], dial)


def _relay(near, dial):
    with near, contextlib.suppress(OSError, LookupError, ValueError), dial() as far:
        for each in (near, far):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        in_background(_copy, far, near)
        _copy(near, far)


def _copy(source, destination):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            destination.sendall(data)
    hang_up(source, destination)
