"""Choosing the cluster and the identity that kubectl would choose. Nothing is ever written."""

import base64
import os
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from kube.errors import ConfigError, NoKubeconfig
from kube.text.documents import DocumentError, decode, parse_stream

MAX_BYTES = 64 * 1024 * 1024
_IMPERSONATION = ("as_user", "as_uid", "as_groups", "as_user_extra")
_FLAGS = ("insecure-skip-tls-verify", "disable-compression", "provideClusterInfo")
_YAML_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

E = TypeVar("E", bound="KubeconfigEntry")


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


class _Named(NamedTuple):
    """An entry as written. Only those of the selected context need to be valid."""

    file: Path
    label: str
    data: Any

    def error(self, problem: str) -> ConfigError:
        return ConfigError(f"{self.file}: {self.label} {problem}")

    def parse(self, kind: type[E]) -> E:
        try:
            return msgspec.convert(_typed(self.data or {}), kind)
        except msgspec.ValidationError as error:
            raise self.error(f"is malformed ({error}). Correct that field.") from None

    def locate(self, path: str) -> str:
        return path and str(self.file.absolute().parent / path)

    def pem(self, key: str, path: str, inline: str) -> bytes:
        if path and inline:
            raise self.error(f"has both {key} and {key}-data. Remove one of them.")
        try:
            if path:
                return Path(self.locate(path)).read_bytes()
            return base64.b64decode("".join(inline.split()), validate=True)
        except OSError as error:
            problem = f"names the {key} {path}, which cannot be read ({error.strerror})."
            raise self.error(f"{problem} Check the path and its permissions.") from None
        except ValueError:
            raise self.error(f"has {key}-data that is not base64. Copy it again.") from None


@dataclass(frozen=True, repr=False)
class Kubeconfig:
    """A snapshot: switching the context in another terminal changes nothing here."""

    current: str | None
    _sections: dict[str, dict[str, _Named]]
    warnings: tuple[str, ...] = ()

    @classmethod
    def load(cls, explicit: str | None = None) -> Self:
        """From that file, or else the files in $KUBECONFIG, or else ~/.kube/config."""
        if explicit:
            files = [Path(explicit)]
        else:
            listed = os.environ.get("KUBECONFIG") or str(Path.home() / ".kube" / "config")
            names = list(dict.fromkeys(filter(None, listed.split(os.pathsep))))
            files = [Path(name) for name in names if not _missing(Path(name))]
            if not files:
                raise NoKubeconfig(
                    f"no kubeconfig at {listed}. Name one with --kubeconfig or $KUBECONFIG."
                )
        current = None
        warnings: list[str] = []
        sections: dict[str, dict[str, _Named]] = {"cluster": {}, "user": {}, "context": {}}
        # The first file to define a name, or the current context, wins. Entries are not blended.
        for file in files:
            data = _read(file, warnings)
            current = current or str(data.get("current-context") or "") or None
            for kind, known in sections.items():
                sections[kind] = _entries(file, data, kind) | known
        return cls(current, sections, tuple(warnings))

    @property
    def contexts(self) -> list[str]:
        return sorted(self._sections["context"])

    def servers(self) -> dict[str, tuple[str, str]]:
        """By context: its server, and the name of its user. Broken contexts are left out."""
        found = {}
        for name, source in self._sections["context"].items():
            with suppress(ConfigError):
                entry = source.parse(ContextEntry)
                place = self._referenced(source, "cluster", entry.cluster)
                found[name] = _server(place, place.parse(Cluster)), entry.user
        return found

    def select(self, name: str | None = None) -> Context:
        """That context, or else the current one."""
        name = name or self.current
        if not name:
            raise NoKubeconfig(f"the kubeconfig has no current context. {self._choices('')}")
        source = self._sections["context"].get(name)
        if source is None:
            raise ConfigError(f"the kubeconfig has no context {name!r}. {self._choices(name)}")
        entry = source.parse(ContextEntry)
        place = self._referenced(source, "cluster", entry.cluster)
        cluster = place.parse(Cluster)
        server = _server(place, cluster)
        owner = self._referenced(source, "user", entry.user) if entry.user else None
        user = _user(owner) if owner else User()
        if server.startswith("http://"):
            # Like kubectl, send no credentials in the clear.
            user = replace(User(), **{f: getattr(user, f) for f in _IMPERSONATION})
        certificate, key = _key_pair(owner, user) if owner else (b"", b"")
        return Context(
            name=name,
            server=server,
            namespace=entry.namespace or "default",
            cluster=cluster,
            user=user,
            user_name=entry.user,
            authority=_authority(place, cluster),
            certificate=certificate,
            key=key,
        )

    def _referenced(self, context: _Named, kind: str, name: str) -> _Named:
        if name not in self._sections[kind]:
            raise context.error(
                f"names the {kind} {name!r}, which is not defined. "
                "Add it, or add its file to $KUBECONFIG."
            )
        return self._sections[kind][name]

    def _choices(self, wanted: str) -> str:
        if not self.contexts:
            return "It defines none: name another file with --kubeconfig or $KUBECONFIG."
        nearest = get_close_matches(wanted, self.contexts, n=8, cutoff=0)
        more = ", …" if len(nearest) < len(self.contexts) else ""
        return f"Choose one with --context: {', '.join(map(repr, sorted(nearest)))}{more}."


def _missing(file: Path) -> bool:
    """An unreadable file is an error: skipping it could select another cluster."""
    try:
        file.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False


def _read(file: Path, warnings: list[str]) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise ConfigError(f"{file} is larger than {MAX_BYTES >> 20} MiB. Check the path.")
        documents = parse_stream(decode(raw, str(file), warnings), str(file), aliases=True)
        data = next(documents, (1, None))[1]
    except OSError as error:
        raise ConfigError(
            f"the kubeconfig {file} cannot be read ({error.strerror}). "
            "Check the path and its permissions."
        ) from None
    except DocumentError as error:
        raise ConfigError(str(error)) from None
    if data is None:
        return {}
    if not isinstance(data, dict) or data.get("kind") not in (None, "", "Config"):
        raise ConfigError(f"{file} is not a kubeconfig. Check the path.")
    return data


def _entries(file: Path, data: dict[str, Any], kind: str) -> dict[str, _Named]:
    items = data.get(f"{kind}s") or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ConfigError(f"{file}: {kind}s is not a list of named entries. Check its indentation.")
    entries: dict[str, _Named] = {}
    for item in items:
        name = "" if item.get("name") is None else str(item["name"])
        entry = _Named(file, f"the {kind} {name!r}", item.get(kind))
        if entries.setdefault(name, entry) is not entry:
            raise entry.error("is defined twice. Remove one of them.")
    return entries


def _typed(value: Any, key: str = "") -> Any:
    """Null is absent, a number is text, and a flag may be spelt as in YAML 1.1."""
    if key == "extension":
        return value
    if isinstance(value, dict):
        return {name: _typed(each, name) for name, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_typed(each) for each in value]
    if key in _FLAGS:
        return _YAML_BOOLEANS.get(str(value).lower(), value)
    return str(value) if type(value) in (int, float) else value


def _server(source: _Named, cluster: Cluster) -> str:
    if cluster.proxy_url and not _is_url(cluster.proxy_url, ("http", "https", "socks5")):
        raise source.error("has a bad proxy-url. Use an http://, https:// or socks5:// URL.")
    server = cluster.server if "://" in cluster.server else f"http://{cluster.server}"
    if not _is_url(server, ("http", "https")):
        raise source.error("has no valid server. Give a URL such as https://host:6443.")
    url = urlsplit(server)
    if "@" in url.netloc:
        raise source.error("has credentials in its server URL. Move them to a user entry.")
    return f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"


def _is_url(text: str, schemes: tuple[str, ...]) -> bool:
    try:
        url = urlsplit(text)
        valid = url.scheme in schemes and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return valid and text.isprintable() and " " not in text


def _authority(source: _Named, cluster: Cluster) -> bytes:
    pem = source.pem(
        "certificate-authority", cluster.certificate_authority, cluster.certificate_authority_data
    )
    if pem and cluster.insecure_skip_tls_verify:
        raise source.error(
            "has both a certificate authority and insecure-skip-tls-verify. Remove one of them."
        )
    return pem


def _user(source: _Named) -> User:
    user = source.parse(User)
    if user.token and (user.username or user.password):
        raise source.error("has both a token and a password. Remove one of them.")
    if not user.as_user and (user.as_uid or user.as_groups or user.as_user_extra):
        raise source.error("impersonates groups or a uid, but no user. Add `as`.")
    if user.auth_provider and user.auth_provider.name != "oidc":
        raise source.error("uses an auth-provider that kubectl has dropped. Use an exec plugin.")
    plugin = user.exec
    if plugin and not (plugin.command and plugin.api_version):
        raise source.error("has an exec plugin without a command or an apiVersion. Add it.")
    if plugin and os.sep in plugin.command:
        plugin = replace(plugin, command=source.locate(plugin.command))
    return replace(user, exec=plugin, token_file=source.locate(user.token_file))


def _key_pair(source: _Named, user: User) -> tuple[bytes, bytes]:
    certificate = source.pem(
        "client-certificate", user.client_certificate, user.client_certificate_data
    )
    if not certificate:
        return b"", b""
    if not (key := source.pem("client-key", user.client_key, user.client_key_data)):
        raise source.error("has a client certificate without its key. Add client-key.")
    return certificate, key
