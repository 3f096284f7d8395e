"""Setting up the official client's REST layer. Importing this module is slow."""

import ipaddress
import os
import re
import ssl
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import certifi
import urllib3

from kube.errors import ConfigError
from kube.kubeconfig import Context
from kube.live.credentials import Credential
from kube.live.exchange import Supervised
from kube.live.official import Configuration, RESTClientObject, should_bypass_proxies
from kube.text.encoding import output_text


class Client:
    """Sends each request once: no retries and no redirects."""

    def __init__(self, context: Context, credential: Credential, connections: int) -> None:
        self._server = context.server
        self._headers = _standing_headers(context)
        try:
            self._rest: Any = RESTClientObject(_configuration(context, connections))
        except ValueError:
            raise ConfigError(
                "the proxy's address is not a URL that can be used. "
                "Check proxy-url in the kubeconfig, and $HTTPS_PROXY."
            ) from None
        pools = self._rest.pool_manager
        if context.server.startswith("https://"):
            tls = _tls_context(context, credential.certificate, credential.key)
            pools.connection_pool_kw["ssl_context"] = tls
        pools.pool_classes_by_scheme = {
            scheme: _supervised(pool) for scheme, pool in pools.pool_classes_by_scheme.items()
        }
        if context.cluster.insecure_skip_tls_verify:
            warnings.simplefilter("ignore", urllib3.exceptions.InsecureRequestWarning)

    def open(
        self, method: str, path: str, headers: dict[str, str], body: Any, timeout: float
    ) -> urllib3.BaseHTTPResponse:
        """The response, with its body still to be read."""
        combined = self._headers | headers
        answer = self._rest.request(method, self._server + path, combined, body, None, timeout)
        response: urllib3.BaseHTTPResponse = answer.response
        return response


def proxy_for(context: Context) -> str:
    """The proxy that kubectl would use, or nothing."""
    if context.cluster.proxy_url:
        return context.cluster.proxy_url
    url = urlsplit(context.server)
    proxy = _variable(f"{url.scheme}_proxy")
    port = url.port or (443 if url.scheme == "https" else 80)
    explicit = context.server if url.port else f"{url.scheme}://{url.netloc}:{port}"
    # To kubectl, `.example.com` covers the subdomains but not example.com itself.
    listed = (each.strip() for each in _variable("no_proxy").lower().replace("*.", ".").split(","))
    exceptions = ",".join(each for each in listed if each.partition(":")[0] != f".{url.hostname}")
    if not proxy or _is_loopback(url.hostname) or should_bypass_proxies(explicit, exceptions):
        return ""
    return proxy if "://" in proxy else f"http://{proxy}"


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def _configuration(context: Context, connections: int) -> Any:
    configuration = Configuration(
        host=context.server,
        retries=False,
        verify_ssl=not context.cluster.insecure_skip_tls_verify,
        tls_server_name=context.cluster.tls_server_name,
        connection_pool_maxsize=connections,
        # kubectl lets a SOCKS proxy resolve names, which urllib3 spells socks5h.
        proxy=proxy_for(context).replace("socks5://", "socks5h://"),
        no_proxy="",
    )
    proxy = urlsplit(configuration.proxy)
    if proxy.username and proxy.scheme in ("http", "https"):
        pair = unquote(f"{proxy.username}:{proxy.password or ''}")
        configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=pair)
    if proxy.scheme == "https":
        configuration.proxy_ssl_context = _tls_context(context)
    return configuration


def _standing_headers(context: Context) -> urllib3.HTTPHeaderDict:
    user = context.user
    headers = urllib3.HTTPHeaderDict({"User-Agent": "fleetmedic"})
    if not context.cluster.disable_compression:
        headers["Accept-Encoding"] = "gzip"
    impersonation = [("User", user.as_user), ("Uid", user.as_uid)]
    impersonation += [("Group", group) for group in user.as_groups]
    for key, values in user.as_user_extra.items():
        impersonation += [(f"Extra-{quote(key, safe='')}", value) for value in values]
    for name, value in impersonation:
        if value:
            # The server reads UTF-8, and http.client writes Latin-1.
            headers.add(f"Impersonate-{name}", value.encode().decode("latin-1"))
    return headers


def _supervised(pool: Any) -> type:
    connection = type(pool.ConnectionCls.__name__, (Supervised, pool.ConnectionCls), {})
    return type(pool.__name__, (pool,), {"ConnectionCls": connection})


def _tls_context(context: Context, certificate: bytes = b"", key: bytes = b"") -> ssl.SSLContext:
    """Built in memory, so that no key is ever written to a file."""
    # Python's default context is strict about extensions that cluster CAs often lack.
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    tls.hostname_checks_common_name = False
    try:
        if context.cluster.insecure_skip_tls_verify:
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        elif context.authority:
            # Only the remarks between certificates can be other than ASCII, and OpenSSL skips them.
            pem = re.sub(r"[^\x00-\x7f]", "", output_text(context.authority))
            tls.load_verify_locations(cadata=pem)
        else:
            _trust_public_authorities(tls)
    except (OSError, ValueError):
        raise ConfigError(
            f"the certificate authority of the context {context.name!r} is not a PEM certificate. "
            "Download the kubeconfig again."
        ) from None
    if certificate:
        try:
            with _piped(certificate) as certificate_path, _piped(key) as key_path:
                # With no password at all, OpenSSL would ask for one on the terminal.
                tls.load_cert_chain(certificate_path, key_path, password="")
        except OSError:
            raise ConfigError(
                f"the client certificate and key of the context {context.name!r} are not a "
                "matching, unencrypted PEM pair. Download the kubeconfig again."
            ) from None
    return tls


def _trust_public_authorities(tls: ssl.SSLContext) -> None:
    tls.load_default_certs()
    paths = ssl.get_default_verify_paths()
    if not (paths.cafile or paths.capath):  # Python on macOS often has no system store.
        tls.load_verify_locations(certifi.where())


@contextmanager
def _piped(data: bytes) -> Iterator[str]:
    """A path that yields `data` once, as `ssl` loads keys only from paths."""
    reading, writing = os.pipe()
    try:
        try:
            os.set_blocking(writing, False)
            if os.write(writing, data) < len(data):
                raise OSError("too large for a pipe")
        finally:
            os.close(writing)
        yield f"/dev/fd/{reading}"
    finally:
        os.close(reading)
