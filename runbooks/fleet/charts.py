"""Where Bundles get their charts, and what in their files a newer Helm would misread."""

import base64
import gzip
import io
import re
import zlib
from fnmatch import fnmatchcase
from typing import Any, TypedDict

from kube.objects import Object, ref_of
from kube.text.redaction import MARK
from runbooks.core.errors import Unknown
from runbooks.core.paths import dig, items_of

# Helm refuses a chart with a larger file.
MAX_FILE_BYTES = 5 << 20

_SERVER = re.compile(r"(?P<start>(?:\w+::)?\w[\w+]*://|(?:\w+::)?git@)(?P<host>[^/?#\s]+)")

# Helm 4.1.4 takes the second three dashes for a separator, and breaks the line if text follows.
_RULER = re.compile(r"-{6}\S")
_TEMPLATE_COMMENT = re.compile(r"\{\{-?\s*/\*.*?(?:\*/|\Z)", re.DOTALL)
_INCLUDED = re.compile(r'\.Files\.(?:Get|Glob|Lines)\s+"([^"]+)"')
_DOWNLOADED = re.compile(r"^\.chart/[0-9a-f]+/")


class ChartSources(TypedDict):
    urls: list[str]
    not_migrated: list[str]
    pattern: str


def chart_sources(_reader: object, *, bundles: list[Object]) -> ChartSources:
    """`urls` are what Fleet compares with helmRepoURLRegex."""
    charts = [helm for bundle in bundles for helm in _helm_options(bundle)]
    named = {helm.get("repo") or helm.get("chart") or "" for helm in charts}
    urls = sorted(filter(_SERVER.match, named))
    # Fleet's migration reads only helm.repo and oci:// charts, and ends each host with a slash.
    read = [x for x in urls if x.startswith("oci://") or any(x == y.get("repo") for y in charts)]
    allowed = tuple(f"{_server(url)}/" for url in read)
    return {
        "urls": urls,
        "not_migrated": [url for url in urls if not url.startswith(allowed)],
        "pattern": "|".join(dict.fromkeys(map(_pattern, urls))),
    }


def _helm_options(bundle: Object) -> list[dict[str, Any]]:
    holders = [dig(bundle, "spec"), *(dig(bundle, "spec", "targets") or [])]
    return [helm for each in holders if (helm := dig(each, "helm"))]


def _server(url: str) -> str:
    found = _SERVER.match(url)
    return found[0] if found else ""


def _pattern(url: str) -> str:
    server, end = _server(url), "(/|$)"
    if "://" not in server:
        start, _, host = server.partition("@")
        server, end = f"{start}@{host.partition(':')[0]}", ":"
    # A login in the URL must not be copied into the pattern.
    escaped = re.escape(server).replace(r"\-", "-")
    return "^" + re.sub(r"(?<=://).*@", "[^/]*@", escaped) + end


def files_cut_at_dashes(_reader: object, *, bundle: Object) -> list[str]:
    """Only names leave this function, because a file may hold a Secret."""
    if dig(bundle, "spec", "contentsId") or dig(bundle, "spec", "helmOpOptions") is not None:
        raise Unknown("the charts of HelmOps and of Bundles in OCI storage are not on the cluster")
    files = {str(dig(each, "name")): each for each in items_of(dig(bundle, "spec", "resources"))}
    roots = [x.removesuffix("Chart.yaml") for x in files if x.rpartition("/")[2] == "Chart.yaml"]
    found = set()
    for root in roots:
        own = {x.removeprefix(root): file for x, file in files.items() if x.startswith(root)}
        rendered = {
            name: _TEMPLATE_COMMENT.sub("", _text(file, bundle))
            for name, file in own.items()
            if name.startswith("templates/") and not name.endswith("NOTES.txt")
        }
        included = {x for text in rendered.values() for x in _INCLUDED.findall(text)}
        for name, file in own.items():
            if any(fnmatchcase(name, pattern) for pattern in included):
                rendered[name] = _text(file, bundle)
        found |= {root + name for name, text in rendered.items() if _RULER.search(text)}
    return sorted({_DOWNLOADED.sub("", name) for name in found})


def _text(file: Object, bundle: Object) -> str:
    content, encoding = str(file.get("content") or ""), file.get("encoding") or ""
    unreadable = f"the files of Bundle {ref_of(bundle).path} cannot be read here"
    if content == MARK:
        raise Unknown(unreadable)
    if not encoding:
        return content
    try:
        data = base64.b64decode(content)
        if encoding.endswith("gz"):
            with gzip.open(io.BytesIO(data)) as packed:
                data = packed.read(MAX_FILE_BYTES)
    except (EOFError, OSError, ValueError, zlib.error):
        raise Unknown(unreadable) from None
    return data.decode(errors="replace")
