"""Recognises a loopback address in any spelling, without resolving names."""

import ipaddress
import socket
import unicodedata
from functools import lru_cache
from urllib.parse import unquote, urlsplit

_LOCAL_NAMES = ("localhost", "localhost4", "localhost6", "ip6-localhost", "ip6-loopback")


@lru_cache(maxsize=1024)
def is_loopback(url: str) -> bool:
    """`url` may lack its scheme. The unspecified address counts: connecting to it stays local."""
    text = unicodedata.normalize("NFKC", url.strip()).replace("\u3002", ".")
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    try:
        host = urlsplit(text if "//" in text else f"//{text}").hostname or ""
    except ValueError:
        return False
    host = unquote(host).lower().partition("%")[0].rstrip(".")
    first, _, domain = host.partition(".")
    if host.endswith(".localhost") or (
        first in _LOCAL_NAMES and domain[:11] in ("", "localdomain")
    ):
        return True
    try:
        if ":" in host:
            six = ipaddress.IPv6Address(host)
            embedded = ipaddress.IPv4Address(int(six)) if 1 < int(six) < 2**32 else six.ipv4_mapped
            address = embedded or six
        else:
            # inet_aton reads 127.1, 0x7f000001 and 0177.0.0.1 as resolvers do.
            address = ipaddress.IPv4Address(socket.inet_aton(host))
    except (OSError, ValueError):
        return False
    return address.is_loopback or address.is_unspecified
