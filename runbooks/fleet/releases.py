"""A BundleDeployment's Helm release: its name, and why it was not installed."""

import hashlib
import re

from kube.objects import Object
from runbooks.core.cached_reader import CachedReader
from runbooks.core.paths import dig
from runbooks.core.status import current_condition

LONGEST = 53


def helm_release_name(reader: CachedReader, *, deployment: Object) -> str:
    """The name under which the agent installs a BundleDeployment."""
    chosen = dig(deployment, "spec", "options", "helm", "releaseName")
    return str(chosen or _release_name(deployment["metadata"]["name"]))


def _release_name(bundle_name: str) -> str:
    """A DNS label that Helm accepts. A name that had to change gets a hash, to stay unique."""
    name = bundle_name.replace("/", "-")
    if not re.fullmatch(r"[a-z0-9-]*", name):
        name += "-" + _hash(name, 8)
    name = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    if not name:
        return _hash(bundle_name, 24)
    if len(name) <= LONGEST:
        return name
    ending = "-" + _hash(name, 5)
    return name[: LONGEST - len(ending)].removesuffix("-") + ending


def _hash(text: str, length: int) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:length]


def deployment_error(_: CachedReader, *, deployment: Object) -> str:
    """Installed keeps its old message until the next attempt has got that far."""
    deployed = current_condition(deployment, "Deployed")
    applied = dig(deployment, "status", "appliedDeploymentID") or None
    is_applied = applied == (dig(deployment, "spec", "deploymentID") or None)
    if is_applied and dig(deployed, "status") != "False":
        return str(dig(current_condition(deployment, "Installed"), "message") or "")
    return str(dig(deployed, "message") or "")
