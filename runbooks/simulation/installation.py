"""The healthy installation and the named reactions, rendered from their templates."""

import base64
import gzip
import hashlib
import json
import uuid
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import msgspec

from kube.objects import Object
from kube.text.documents import parse_document, parse_stream
from runbooks.core.releases import first_rancher_with, rancher_releases
from runbooks.simulation.model import MANAGEMENT, InstallationOptions, Reaction, WrittenLog

LIBRARY = Path(__file__).parent.parent / "library"
EDGE_CLUSTERS = ("edge-1", "edge-2", "edge-3")
# The table of releases starts at Fleet 0.9, and scenarios also play older ones.
_EARLY_RANCHERS = {
    (0, 0, 0): "2.5.8",
    (0, 3, 6): "2.6.3",
    (0, 4, 0): "2.6.9",
    (0, 5, 0): "2.7.1",
    (0, 6, 0): "2.7.2",
    (0, 7, 0): "2.7.5",
    (0, 8, 0): "2.7.7",
}


class Healthy(NamedTuple):
    """One cluster, with its times still relative. It is shared: never change it."""

    objects: list[Object]
    logs: list[WrittenLog]


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def cluster_namespace(workspace: str, name: str) -> str:
    return f"cluster-{workspace}-{name}-{sha256(f'{workspace}::{name}')[:12]}"


@lru_cache(maxsize=512)
def healthy(installation: InstallationOptions | None, cluster: str) -> Healthy:
    text = _render("bare", installation, cluster=cluster)
    if installation and cluster == MANAGEMENT:
        text += _render("management", installation)
    elif installation and cluster in EDGE_CLUSTERS:
        text += _render("downstream", installation, cluster=cluster)
    documents = [data for _, data in parse_stream(text, "installation") if data]
    logs = [msgspec.convert(data, WrittenLog) for data in documents if "pod" in data]
    return Healthy([data for data in documents if "pod" not in data], logs)


@lru_cache(maxsize=512)
def named_reaction(
    installation: InstallationOptions | None, name: str, subject: str, simulated: bool
) -> list[Reaction]:
    """Its steps; the last is the recovery. `simulated` says that `subject` has a sandbox."""
    text = _render(f"reactions/{name}", installation, subject=subject, simulated=simulated)
    return msgspec.convert(parse_document(text, name).data, list[Reaction])


def _render(template: str, installation: InstallationOptions | None, **variables: Any) -> str:
    return (
        _environment()
        .get_template(f"{template}.yaml.j2")
        .render(variables, **_parameters(installation or InstallationOptions()))
    )


def _parameters(installation: InstallationOptions) -> dict[str, Any]:
    release = tuple(map(int, installation.fleet.partition("-")[0].split(".")))
    early = release < (0, 3, 6)
    namespace = installation.namespace or ("fleet-system" if early else "cattle-fleet-system")
    rancher = "" if installation.rancher == "none" else installation.rancher
    apart = rancher and namespace != "fleet-system"
    return {
        "v": release,
        "tag": f"v{installation.fleet}",
        "rancher": rancher,
        "rancher_tag": f"v{_rancher_for(release)}",
        "registry": installation.registry,
        "images": f"{installation.registry}/rancher".lstrip("/"),
        "system": namespace,
        "local_system": "cattle-fleet-local-system" if apart else namespace,
    }


def _rancher_for(release: tuple[int, ...]) -> str:
    """The first that brings this Fleet, or else the last that brings an older one."""
    known = {tuple(map(int, fleet.split("."))): x for x, fleet in rancher_releases().items()}
    older = [rancher for fleet, rancher in (_EARLY_RANCHERS | known).items() if fleet <= release]
    return first_rancher_with(".".join(map(str, release))) or older[-1]


def _manifest(resources: list[Object]) -> str:
    """The text that Fleet hashes and stores: Go's JSON encoding, with its final newline."""
    return json.dumps({"resources": resources}, separators=(",", ":")) + "\n"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(LIBRARY / "installation"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals |= {"edges": EDGE_CLUSTERS, "cluster_namespace": cluster_namespace}
    environment.filters |= {
        "json": json.dumps,
        "manifest": _manifest,
        "sha256": sha256,
        "uid": lambda text: str(uuid.uuid5(uuid.NAMESPACE_URL, text)),
        "packed": lambda text: base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode(),
    }
    return environment
