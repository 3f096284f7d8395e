"""Git repositories and plain files over HTTP and HTTPS, for Fleet to fetch."""

import base64
import gzip
import shutil
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from tests.fleet.lab.network import GIT, HTTP_PORT, HTTPS_PORT, in_background


class GitServer:
    """`passwords[name] = "user:password"` makes a repository private."""

    def __init__(self, directory, routes):
        self.directory = directory
        self.passwords = {}
        self.ca = trustme.CA()
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
        plain, secure = self._servers
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.ca.issue_cert(GIT).configure_cert(context)
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        routes[GIT, HTTP_PORT], routes[GIT, HTTPS_PORT] = plain.server_port, secure.server_port
        for server in self._servers:
            server.git = self
            in_background(server.serve_forever)

    def stop(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def url(self, name, *, secure=False):
        return (
            f"https://{GIT}:{HTTPS_PORT}/{name}" if secure else f"http://{GIT}:{HTTP_PORT}/{name}"
        )

    def commit(self, name, files):
        """Write `{path: text or bytes}` (None deletes) to `main`, and return the commit's id."""
        for path, text in files.items():
            file = self.directory / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                file.unlink()
            else:
                file.write_bytes(text.encode() if isinstance(text, str) else text)
        self.run(name, "init", "--initial-branch=main")
        self.run(name, "add", "--all")
        self.run(name, "-c", "user.name=test", "-c", "user.email=test@fleet.test", "commit", "-m.")
        return self.run(name, "rev-parse", "HEAD").decode().strip()

    def run(self, name, *arguments, stdin=b""):
        return subprocess.run(
            [shutil.which("git"), *arguments],
            cwd=self.directory / name,
            env={"GIT_CONFIG_NOSYSTEM": "1"},
            input=stdin,
            capture_output=True,
        ).stdout


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        git = self.server.git
        name, _, rest = self.path.lstrip("/").partition("/")
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        if name in git.passwords and given.decode() != git.passwords[name]:
            self._answer(401, b"Invalid username or password")
        elif not (git.directory / name).is_dir():
            self._answer(404, b"Not found")
        elif rest.startswith("info/refs"):
            refs = git.run(name, "upload-pack", "--stateless-rpc", "--advertise-refs", ".")
            self._answer(200, b"001e# service=git-upload-pack\n0000" + refs, "advertisement")
        elif rest == "git-upload-pack":
            pack = git.run(name, "upload-pack", "--stateless-rpc", ".", stdin=self._body())
            self._answer(200, pack, "result")
        elif content := git.run(name, "show", f"main:{rest}"):
            self._answer(200, content)
        else:
            self._answer(404, b"Not found")

    do_POST = do_GET

    def _body(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def _answer(self, status, body, kind=None):
        self.send_response(status)
        self.send_header(
            "Content-Type", f"application/x-git-upload-pack-{kind}" if kind else "text/plain"
        )
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
