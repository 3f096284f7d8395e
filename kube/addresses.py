"""A server's URL, as it may be shown and stored."""

import re

from kube.redaction import MARK, clean_text, without_controls

_URL = re.compile(r"(\w+://)([^/?#]*@)?([^/?#]*)(.*)", re.DOTALL)
_HOST = re.compile(r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?")


def clean_address(url: str) -> str:
    """The host is no secret, even if it reads like one, as `auth:6443` does. The rest may be."""
    found = _URL.fullmatch(url)
    if not (found and _HOST.fullmatch(found[3])):
        return clean_text(url)
    scheme, credentials, host, rest = found.groups()
    return scheme + (f"{MARK}@" if credentials else "") + without_controls(host) + clean_text(rest)
