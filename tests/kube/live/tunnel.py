"""A forward proxy on loopback (CONNECT and SOCKS5) whose every tunnel ends at one local port."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Handler(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        greeting = client.recv(4096)
        if greeting.startswith(b"\x05"):
            client.sendall(b"\x05\x00")
            self.server.requests.append(client.recv(4096))
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        else:
            while not greeting.endswith(b"\r\n\r\n") and (more := client.recv(4096)):
                greeting += more
            self.server.requests.append(greeting)
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with suppress(OSError), socket.create_connection(self.server.target) as upstream:
            other = {client: upstream, upstream: client}
            while ready := select.select(list(other), [], [], 30)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                other[ready[0]].sendall(data)


@contextmanager
def tunnel_to(port):
    """Yields its address, and the list of what clients asked of it."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.target, server.requests = True, ("127.0.0.1", port), []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}", server.requests
        finally:
            server.shutdown()
