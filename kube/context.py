"""A kubeconfig's entries, and the context that is made of three of them."""

from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec


class KubeconfigEntry(msgspec.Struct, rename="kebab", frozen=True):
    def __repr__(self) -> str:
        """Without the fields, so that no credential reaches a traceback."""
        return f"<{type(self).__name__}>"


class Variable(KubeconfigEntry, frozen=True):
    name: str
    value: str = ""


class ExecPlugin(KubeconfigEntry, rename="camel", frozen=True):
    command: str = ""
    args: tuple[str, ...] = ()
    env: tuple[Variable, ...] = ()
    api_version: str = ""
    install_hint: str = ""
    provide_cluster_info: bool = False
    interactive_mode: Literal["Never", "IfAvailable", "Always", ""] = ""


class AuthProvider(KubeconfigEntry, frozen=True):
    name: str = ""
    config: dict[str, Any] = {}


class Extension(KubeconfigEntry, frozen=True):
    name: str = ""
    extension: Any = None


class Cluster(KubeconfigEntry, frozen=True):
    server: str = ""
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    insecure_skip_tls_verify: bool = False
    tls_server_name: str = ""
    proxy_url: str = ""
    disable_compression: bool = False
    extensions: tuple[Extension, ...] = ()


class User(KubeconfigEntry, frozen=True):
    token: str = ""
    token_file: str = msgspec.field(default="", name="tokenFile")
    username: str = ""
    password: str = ""
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    as_user: str = msgspec.field(default="", name="as")
    as_uid: str = ""
    as_groups: tuple[str, ...] = ()
    as_user_extra: dict[str, tuple[str, ...]] = {}
    exec: ExecPlugin | None = None
    auth_provider: AuthProvider | None = None


class ContextEntry(KubeconfigEntry, frozen=True):
    cluster: str = ""
    user: str = ""
    namespace: str = ""


@dataclass(frozen=True)
class Context:
    """All that is needed to connect. Paths are absolute, and certificates are already read."""

    name: str
    server: str
    namespace: str
    cluster: Cluster
    user: User
    user_name: str
    authority: bytes = field(repr=False)
    certificate: bytes = field(repr=False)
    key: bytes = field(repr=False)
