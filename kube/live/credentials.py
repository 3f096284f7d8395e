"""What a request proves its identity with, chosen in kubectl's order and kept fresh.

Exec plugins are run here. The official client would wait forever, share the TUI's terminal, and go
on without credentials when the plugin fails.
"""

import base64
import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from kube.errors import Unauthorized
from kube.kubeconfig import Context, ExecPlugin, KubeconfigEntry
from kube.text.encoding import output_text
from kube.text.redaction import redact_text

PLUGIN_PAUSE = 5.0
"""Seconds for which a plugin is left alone once running it again has not helped."""

Terminal = Callable[[], AbstractContextManager[Any]]

LOGIN_SECONDS = 300
"""How long a plugin may take while a person can answer it."""


class Credential(KubeconfigEntry, frozen=True):
    authorization: str = ""
    certificate: bytes = b""
    key: bytes = b""


class Credentials:
    def __init__(self, context: Context, timeout: float, terminal: Terminal | None) -> None:
        self._context = context
        self._timeout = timeout
        self._terminal = terminal
        self._file_token = ""
        self._lock = threading.Lock()
        self._issued: Credential | None = None
        self._expiry = math.inf
        self._failure = ""
        self._failed_at = self._rejected_at = -math.inf

    def current(self) -> Credential:
        context, user = self._context, self._context.user
        token = self._read_token_file() if user.token_file else user.token
        if not token and user.auth_provider:
            # Refreshing this token would mean rewriting the kubeconfig.
            token = str(user.auth_provider.config.get("id-token", ""))
        authorization = _bearer(token)
        if user.username and not token:
            pair = f"{user.username}:{user.password}".encode()
            authorization = f"Basic {base64.b64encode(pair).decode()}"
        if user.exec and not (authorization or context.certificate):
            return self._from_plugin(user.exec)
        return Credential(authorization, context.certificate, context.key)

    def reject(self, credential: Credential) -> None:
        """The server did not accept this, so the plugin should be asked for another."""
        with self._lock:
            if credential is self._issued and time.monotonic() > self._rejected_at + PLUGIN_PAUSE:
                self._issued, self._rejected_at = None, time.monotonic()

    def _read_token_file(self) -> str:
        """Such files are rotated, so each request reads it, and rides out a moment's absence."""
        user, cause = self._context.user, "it is empty"
        try:
            text = output_text(Path(user.token_file).read_bytes())
            self._file_token = text.strip() or self._file_token
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error)
        if token := self._file_token or user.token:
            return token
        raise Unauthorized(
            f"no credentials: the token file {user.token_file!r} cannot be used ({cause}). "
            "Check tokenFile in the kubeconfig."
        )

    def _from_plugin(self, plugin: ExecPlugin) -> Credential:
        with self._lock:
            if self._issued and time.time() < self._expiry:
                return self._issued
            if time.monotonic() < self._failed_at + PLUGIN_PAUSE:
                raise Unauthorized(self._failure)
            try:
                issued = _run_plugin(plugin, self._context, self._timeout, self._terminal)
            except Unauthorized as error:
                self._failure, self._failed_at = str(error), time.monotonic()
                raise
            self._issued = Credential(
                _bearer(issued.token),
                issued.client_certificate_data.encode(),
                issued.client_key_data.encode(),
            )
            expires = issued.expiration_timestamp
            self._expiry = expires.timestamp() if expires else math.inf
            return self._issued


def _bearer(token: str) -> str:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise Unauthorized(
            "no credentials: the token holds a line break or another stray character. "
            "Copy it again."
        )
    return token and f"Bearer {token}"


class _Issued(KubeconfigEntry, rename="camel", frozen=True):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""
    expiration_timestamp: Annotated[datetime, msgspec.Meta(tz=True)] | None = None


class _Output(KubeconfigEntry, rename="camel", frozen=True):
    api_version: str
    status: _Issued


def _run_plugin(
    plugin: ExecPlugin, context: Context, timeout: float, terminal: Terminal | None
) -> _Issued:
    if plugin.interactive_mode == "Never":
        terminal = None
    if plugin.interactive_mode == "Always" and not terminal:
        raise _failure(plugin, context, "needs a terminal, and there is none")
    interactive = terminal is not None
    limit = max(timeout, LOGIN_SECONDS) if interactive else timeout
    try:
        with terminal() if terminal else nullcontext():
            done = _run(plugin, _environment(plugin, context, interactive), interactive, limit)
    except subprocess.TimeoutExpired as error:
        problem = f"did not finish in {limit:g}s{_last_words(error.stderr)}"
        raise _failure(plugin, context, problem) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        advice = plugin.install_hint or "Install it, or correct its command in the kubeconfig."
        raise _failure(plugin, context, f"cannot be run ({cause})", advice) from None
    if done.returncode:
        problem = f"failed with exit code {done.returncode}{_last_words(done.stderr)}"
        raise _failure(plugin, context, problem)
    # Standard output is never quoted: whatever its shape, it may hold the credential.
    try:
        output = msgspec.json.decode(done.stdout, type=_Output)
    except ValueError:
        raise _failure(plugin, context, "did not print an ExecCredential") from None
    if output.api_version != plugin.api_version:
        advice = "Make the apiVersion in the kubeconfig match the plugin's."
        raise _failure(plugin, context, f"did not answer in {plugin.api_version}", advice)
    issued = output.status
    if not (issued.token or (issued.client_certificate_data and issued.client_key_data)):
        raise _failure(plugin, context, "printed neither a token nor a certificate with its key")
    return issued


def _run(
    plugin: ExecPlugin, environment: dict[str, str], interactive: bool, limit: float
) -> subprocess.CompletedProcess[bytes]:
    with subprocess.Popen(
        [plugin.command, *plugin.args],
        env=environment,
        stdin=None if interactive else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=None if interactive else subprocess.PIPE,
        # In a session of its own it cannot open /dev/tty either.
        start_new_session=not interactive,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=limit)
        except BaseException:
            with suppress(ProcessLookupError, PermissionError):
                (os.kill if interactive else os.killpg)(process.pid, signal.SIGKILL)
            raise
    return subprocess.CompletedProcess((), process.returncode, stdout, stderr)


def _environment(plugin: ExecPlugin, context: Context, interactive: bool) -> dict[str, str]:
    spec: dict[str, Any] = {"interactive": interactive}
    if plugin.provide_cluster_info:
        cluster = context.cluster
        extensions = {each.name: each.extension for each in cluster.extensions}
        info = {
            "server": cluster.server,
            "tls-server-name": cluster.tls_server_name,
            "insecure-skip-tls-verify": cluster.insecure_skip_tls_verify,
            "certificate-authority-data": base64.b64encode(context.authority).decode(),
            "proxy-url": cluster.proxy_url,
            "disable-compression": cluster.disable_compression,
        }
        spec["cluster"] = {name: value for name, value in info.items() if value}
        spec["cluster"]["config"] = extensions.get("client.authentication.k8s.io/exec")
    request = {"kind": "ExecCredential", "apiVersion": plugin.api_version, "spec": spec}
    return {
        **os.environ,
        **{variable.name: variable.value for variable in plugin.env},
        "KUBERNETES_EXEC_INFO": msgspec.json.encode(request).decode(),
    }


def _last_words(stderr: bytes | None) -> str:
    text = " ".join(redact_text((stderr or b"").decode(errors="replace")).split())
    return text and f": {text[-300:].rstrip('.')}"


def _failure(plugin: ExecPlugin, context: Context, problem: str, advice: str = "") -> Unauthorized:
    advice = advice or f"Log in with kubectl on the context {context.name}, then try again."
    message = f"no credentials: the exec plugin {plugin.command} {problem}. {advice}"
    return Unauthorized(" ".join(redact_text(message).split())[:800])
