"""The only network that containers have: a few names, relayed to the tests' own servers.

Some of Fleet's listeners bind every interface and cannot be moved, so each container gets a
network of its own with nothing but loopback in it.
"""

import contextlib
import socket
import threading

MANAGER = "manager.fleet.test"
EDGE = "edge.fleet.test"
NEWCOMER = "new.fleet.test"
GIT = "git.fleet.test"
HOSTS = {MANAGER: "127.0.1.1", EDGE: "127.0.1.2", GIT: "127.0.1.3", NEWCOMER: "127.0.1.4"}
API_PORT, HTTP_PORT, HTTPS_PORT = 6443, 8000, 8443
ENDPOINTS = (
    *((host, API_PORT) for host in (MANAGER, EDGE, NEWCOMER)),
    (GIT, HTTP_PORT),
    (GIT, HTTPS_PORT),
)


def in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


class Link:
    """Connects one container. `routes` maps each of ENDPOINTS to a port on 127.0.0.1."""

    ADDRESSES = ",".join(f"{HOSTS[host]}:{port}" for host, port in ENDPOINTS)

    def __init__(self, path, routes):
        self.pid = None
        self._routes = routes
        self._listeners = [socket.create_server(str(path), family=socket.AF_UNIX)]
        in_background(self._take_over)

    def close(self):
        hang_up(*self._listeners)
        for each in self._listeners:
            each.close()

    def _take_over(self):
        with contextlib.suppress(OSError), self._listeners[0].accept()[0] as container:
            pid, descriptors, _, _ = socket.recv_fds(container, 16, len(ENDPOINTS))
            for endpoint, descriptor in zip(ENDPOINTS, descriptors, strict=False):
                self._listeners.append(socket.socket(fileno=descriptor))
                in_background(self._serve, self._listeners[-1], endpoint)
            self.pid = int(pid or 0)

    def _serve(self, listener, endpoint):
        with contextlib.suppress(OSError):
            while True:
                in_background(self._relay, listener.accept()[0], endpoint)

    def _relay(self, inside, endpoint):
        with (
            inside,
            contextlib.suppress(OSError, KeyError),
            socket.create_connection(("127.0.0.1", self._routes[endpoint])) as outside,
        ):
            for each in (inside, outside):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            in_background(copy, outside, inside)
            copy(inside, outside)


def copy(source, destination):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            destination.sendall(data)
    hang_up(source, destination)
