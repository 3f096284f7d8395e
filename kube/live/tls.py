"""TLS settings, built in memory so that no key is ever written to a file."""

import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from kube.errors import ConfigError
from kube.kubeconfig import Context
from kube.text.encoding import output_text


def tls_context(context: Context, certificate: bytes = b"", key: bytes = b"") -> ssl.SSLContext:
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
        import certifi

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
