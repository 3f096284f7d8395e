"""What a request proves its identity with, chosen in kubectl's order and kept fresh."""

import base64
import math
import threading
import time
from pathlib import Path

from kube.errors import Unauthorized
from kube.kubeconfig import Context, ExecPlugin, KubeconfigEntry
from kube.live.exec_plugin import Terminal, run_plugin
from kube.text.encoding import output_text

PLUGIN_PAUSE = 5.0
"""Seconds for which a plugin is left alone once running it again has not helped."""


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
                issued = run_plugin(plugin, self._context, self._timeout, self._terminal)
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
