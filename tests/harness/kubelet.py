"""Stands in for a kubelet, so that a real API server can serve pod logs."""

import re
import ssl
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

NODE = "node-1"


class Kubelet:
    """Serves the logs of pods whose `spec.nodeName` is a node made from `node()`."""

    def __init__(self, certificate):
        self._logs = {}
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket = context.wrap_socket(
            self._server.socket, server_side=True, do_handshake_on_connect=False
        )
        self._server.kubelet = self
        threading.Thread(target=self._server.serve_forever, args=(0.2,), daemon=True).start()

    def node(self, name=NODE):
        return {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name},
            "status": {
                "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
                "daemonEndpoints": {"kubeletEndpoint": {"Port": self._server.server_port}},
            },
        }

    def set_log(self, namespace, pod, container, lines, *, previous=False):
        """`lines` are (time, text) pairs, texts (str or bytes), or the Path of a growing file.

        A line without a time gets the time of this call; in a file, of its first reading.
        """
        if isinstance(lines, Path):
            log = GrowingFile(lines)
        else:
            now = datetime.now(UTC)
            pairs = [(now, line) if isinstance(line, str | bytes) else line for line in lines]
            log = [
                (time or now, text.encode() if isinstance(text, str) else text)
                for time, text in pairs
            ]
        self._logs[namespace, pod, container, previous] = log

    def set_waiting(self, namespace, pod, container, reason="PodInitializing"):
        self._logs[namespace, pod, container, False] = reason

    def read_files(self):
        """Note the time of the lines that files have gained."""
        for log in list(self._logs.values()):
            iter(log)

    def clear(self):
        self._logs.clear()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, namespace, pod, container, query):
        previous = query.get("previous") == "true"
        log = self._logs.get((namespace, pod, container, previous))
        subject = f'container "{container}" in pod "{pod}"'
        if log is None and previous:
            return 400, f"previous terminated {subject} not found".encode()
        if isinstance(log, str):
            return 400, f"{subject} is waiting to start: {log}".encode()
        lines = list(log or [])
        if "tailLines" in query:
            lines = lines[max(0, len(lines) - int(query["tailLines"])) :]
        stamped = query.get("timestamps") == "true"
        body = b"".join((stamp(time) if stamped else b"") + text + b"\n" for time, text in lines)
        return 200, body[: int(query.get("limitBytes", len(body)))]


def stamp(time):
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z ").encode()


class GrowingFile:
    def __init__(self, path):
        self._path = path
        self._offset = 0
        self._lines = []
        self._lock = threading.Lock()

    def __iter__(self):
        with self._lock, self._path.open("rb") as file:
            file.seek(self._offset)
            complete = file.read().split(b"\n")[:-1]
            self._offset += sum(len(line) + 1 for line in complete)
            now = datetime.now(UTC)
            self._lines += [(now, line) for line in complete]
            return iter(list(self._lines))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        status, body = 404, b"404 page not found"
        if match := re.fullmatch("/containerLogs/([^/]+)/([^/]+)/([^/]+)", url.path):
            status, body = self.server.kubelet.answer(*match.groups(), dict(parse_qsl(url.query)))
        self.send_response(status)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
