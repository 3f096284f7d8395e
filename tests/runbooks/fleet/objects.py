"""Small Fleet objects, and calls made as a runbook makes them."""

from kube.sandbox import Sandbox
from runbooks.core.cached_reader import CachedReader
from runbooks.fleet.functions import FUNCTIONS


def fleet(kind, path, labels=None, **fields):
    namespace, _, name = path.rpartition("/")
    metadata = {"name": name, "labels": labels or {}}
    metadata |= {"namespace": namespace} if namespace else {}
    return {"apiVersion": "fleet.cattle.io/v1alpha1", "kind": kind, "metadata": metadata, **fields}


def cluster(path, **labels):
    return fleet("Cluster", path, labels, status={"namespace": f"home-{path.split('/')[1]}"})


def deployment(name, on="a", labels=None, workspace="ws", spec=None, **status):
    own = {"fleet.cattle.io/bundle-name": name, "fleet.cattle.io/bundle-namespace": workspace}
    spec = {"deploymentID": "s-1:1", "stagedDeploymentID": "s-1:1", **(spec or {})}
    path = f"home-{on}/{name}"
    return fleet("BundleDeployment", path, own | (labels or {}), spec=spec, status=status)


def controller(version):
    container = {"name": "fleet-controller", "image": f"rancher/fleet:v{version}"}
    metadata = {"name": "controller", "namespace": "system", "labels": {"app": "fleet-controller"}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"containers": [container]},
    }


def call(function, source, **arguments):
    """`source` is a Reader or a list of objects."""
    reader = Sandbox("test", source) if isinstance(source, list) else source
    return FUNCTIONS[function](CachedReader(reader, bulk=True), **arguments)
