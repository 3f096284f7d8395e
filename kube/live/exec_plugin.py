"""Running a kubeconfig's exec plugin.

The official client would wait forever, share the TUI's terminal, and go on without credentials
when the plugin fails.
"""

import base64
import os
import signal
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from typing import Annotated, Any

import msgspec

from kube.errors import Unauthorized
from kube.kubeconfig import Context, ExecPlugin, KubeconfigEntry
from kube.text.redaction import redact_text

Terminal = Callable[[], AbstractContextManager[Any]]

LOGIN_SECONDS = 300
"""How long a plugin may take while a person can answer it."""


class Issued(KubeconfigEntry, rename="camel", frozen=True):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""
    expiration_timestamp: Annotated[datetime, msgspec.Meta(tz=True)] | None = None


class _Output(KubeconfigEntry, rename="camel", frozen=True):
    api_version: str
    status: Issued


def run_plugin(
    plugin: ExecPlugin, context: Context, timeout: float, terminal: Terminal | None
) -> Issued:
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
