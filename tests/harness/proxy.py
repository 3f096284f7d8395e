"""A faulty loopback proxy in front of a real API server.

    with Proxy(plane) as proxy:
        write_kubeconfig(path, {"management": proxy.context()})
        proxy.on(drop_reply, writes=True, times=1)
        proxy.on(status(429, retry_after=1), path="/gitrepos")

An action is a function of a `Call`. The newest rule that matches decides, and a request that
matches none is forwarded.
"""

import json
import re
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import urllib3

NOT_RELAYED = ("connection", "content-length", "host", "transfer-encoding")


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: list = field(default_factory=list)
    # A watch's answer, which goes on arriving.
    stream: object = None

    def head(self):
        size = ("Connection", "close") if self.stream else ("Content-Length", len(self.body))
        headers = [*self.headers, size]
        lines = [f"HTTP/1.1 {self.status} -", *(f"{name}: {value}" for name, value in headers)]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


class Call:
    """One request. `path` is without the proxy's prefix, and `answer` is the server's, if asked."""

    def __init__(self, proxy, handler):
        url = urlsplit(handler.path)
        self.proxy, self._handler = proxy, handler
        self.method, self.headers = handler.command, handler.headers
        self.target = handler.path
        self.path, self.query = url.path.removeprefix(proxy.prefix), dict(parse_qsl(url.query))
        self.body = handler.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.answer = None

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def is_dry_run(self):
        return "dryRun" in self.query

    @property
    def is_write(self):
        """Whether it could change the cluster. Dry runs and self-reviews cannot."""
        return self.method != "GET" and "/selfsubject" not in self.path and not self.is_dry_run

    @property
    def is_watch(self):
        return self.query.get("watch") == "true"

    def forward(self):
        """Ask the real server, and return its answer without sending it."""
        self.answer = self.proxy.relay(self)
        return self.answer

    def send(self, answer):
        self.send_bytes(answer.head() + answer.body)
        if answer.stream:
            self.close()
            while piece := answer.stream.read1():
                self.send_bytes(piece)

    def send_bytes(self, data):
        self._handler.wfile.write(data)

    def close(self):
        self._handler.close_connection = True


def _relayed(headers):
    return [(name, value) for name, value in headers.items() if name.lower() not in NOT_RELAYED]


def forward(call):
    call.send(call.forward())


def drop_request(call):
    call.close()


def drop_reply(call):
    """The server carries the request out, and the client never hears of it."""
    call.forward()
    call.close()


def cut_reply(call):
    answer = call.forward()
    call.send_bytes(answer.head() + answer.body[: len(answer.body) // 2])
    call.close()


def hang(call):
    """Say nothing until `Proxy.heal`."""
    call.proxy.healed.wait()
    call.close()


def trickle(part="body", pause=0.05):
    """Send the `body`, or the `head` too, a byte at a time."""

    def action(call):
        healed, answer = call.proxy.healed, call.forward()
        prompt, slow = answer.head(), answer.body
        if part == "head":
            prompt, slow = b"", prompt + slow
        call.send_bytes(prompt)
        for byte in slow:
            healed.wait(pause)
            call.send_bytes(bytes([byte]))

    return action


def answer_with(code, body=b"", headers=None):
    """The body is bytes, text or JSON data."""
    headers = dict(headers or {})
    if not isinstance(body, str | bytes):
        body, headers = json.dumps(body), {"Content-Type": "application/json", **headers}
    return Answer(code, body.encode() if isinstance(body, str) else body, list(headers.items()))


def failure(code, message, **fields):
    body = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code}
    return {**body, "message": message, **fields}


def respond(code, body=b"", headers=None):
    """Answer in place of the server."""
    return lambda call: call.send(answer_with(code, body, headers))


def status(code, message="injected fault", *, retry_after=None, **fields):
    """Fail as the API server does, with a Status."""
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return respond(code, failure(code, message, **fields), headers)


login_page = respond(200, "<html><h1>Sign in</h1></html>", {"Content-Type": "text/html"})


def before(callback, then=forward):
    """Run `callback(call)` while the server has not yet seen the request."""

    def action(call):
        callback(call)
        then(call)

    return action


def after(callback):
    """Run `callback(call)` when the server has answered and the client does not yet know."""

    def action(call):
        call.forward()
        callback(call)
        call.send(call.answer)

    return action


def applied(then):
    """Let the server carry the request out, and give the client `then` in place of its answer."""
    return before(Call.forward, then)


@dataclass
class Rule:
    action: object
    matches: object
    skip: int
    times: int | None
    calls: list = field(default_factory=list)
    """Those that it acted on."""
    reached: threading.Event = field(default_factory=threading.Event)

    def takes(self, call):
        if len(self.calls) == self.times or not self.matches(call):
            return False
        self.skip -= 1
        if self.skip < 0:
            self.calls.append(call)
            self.reached.set()
        return self.skip < 0


class Proxy:
    """Use it as a context manager. It ends TLS, so clients need tokens, not certificates."""

    def __init__(self, plane, prefix=""):
        self.plane, self.prefix = plane, prefix
        self.calls = []
        self.healed = threading.Event()
        self.port = 0
        self.upstream = urllib3.HTTPSConnectionPool(
            "127.0.0.1", plane.port, ca_certs=str(plane.ca_file), retries=False, maxsize=16
        )
        self._rules = []
        self._errors = []
        self._watches = []
        self._lock = threading.Lock()
        self._listener = None
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        plane.ca.issue_cert("127.0.0.1").configure_cert(self._tls)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self.heal()
        self.upstream.close()
        if self._errors:
            raise self._errors[0]

    @property
    def server(self):
        return f"https://127.0.0.1:{self.port}{self.prefix}"

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]

    def context(self, user="admin"):
        context = self.plane.context(user)
        context["cluster"]["server"] = self.server
        return context

    def on(self, action, *, method=None, path="", writes=False, when=None, skip=0, times=None):
        """`path` is searched for as a pattern, and `when` is a further test of the Call."""

        def matches(call):
            return (
                method in (None, call.method)
                and re.search(path, call.path)
                and (call.is_write or not writes)
                and (when is None or when(call))
            )

        with self._lock:
            self._rules.insert(0, Rule(action, matches, skip, times))
            return self._rules[0]

    def heal(self):
        """Forget all rules, and let go of hanging requests."""
        with self._lock:
            self._rules.clear()
            healed, self.healed = self.healed, threading.Event()
        healed.set()

    def start(self):
        """Listen, on the same port as before."""
        self._listener = Listener(("127.0.0.1", self.port), Handler)
        self._listener.proxy, self._listener.tls, self._listener.open = self, self._tls, set()
        self.port = self._listener.server_port
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        """Break all connections and refuse new ones, as a restarting server does."""
        if listener := self._listener:
            self._listener = None
            listener.shutdown()
            listener.server_close()
            for connection in list(listener.open):
                with suppress(OSError):
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)
        self.cut_watches()

    def cut_watches(self):
        while self._watches:
            with suppress(OSError, ValueError, RuntimeError):
                self._watches.pop().shutdown()

    def relay(self, call):
        """The server's answer."""
        response = self.upstream.urlopen(
            call.method,
            call.target.removeprefix(self.prefix),
            body=call.body or None,
            headers=urllib3.HTTPHeaderDict(_relayed(call.headers)),
            decode_content=False,
            redirect=False,
            preload_content=not call.is_watch,
        )
        if call.is_watch and response.status == 200:
            self._watches.append(response)
            return Answer(200, b"", _relayed(response.headers), response)
        return Answer(response.status, response.data, _relayed(response.headers))

    def serve(self, handler):
        call = Call(self, handler)
        with self._lock:
            self.calls.append(call)
            action = next((rule.action for rule in self._rules if rule.takes(call)), forward)
        if not call.target.startswith(f"{self.prefix}/"):
            action = respond(404, "404 page not found")
        try:
            action(call)
        except (OSError, urllib3.exceptions.HTTPError):
            call.close()
        except Exception as error:  # A callback's mistake must fail its test.
            self._errors.append(error)
            call.close()


class Listener(ThreadingHTTPServer):
    request_queue_size = 64

    def get_request(self):
        plain, address = super().get_request()
        connection = self.tls.wrap_socket(plain, server_side=True, do_handshake_on_connect=False)
        self.open.add(connection)
        return connection, address

    def close_request(self, request):
        self.open.discard(request)
        super().close_request(request)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # Clients that give up are what this proxy is for.
            super().handle()

    def do_GET(self):
        self.server.proxy.serve(self)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass
