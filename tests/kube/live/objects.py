"""Small objects that a real server accepts."""

import base64

from kube.access import Write
from kube.objects import ref_of

APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
CANARY = "plum-canary-4471"
ENCODED_CANARY = base64.b64encode(CANARY.encode()).decode()


def make(api_version, kind, name, namespace="shop", **metadata):
    metadata = {"name": name, "namespace": namespace, **metadata}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def gitrepo(name="app", namespace="shop", **metadata):
    return make("fleet.cattle.io/v1alpha1", "GitRepo", name, namespace, **metadata) | {
        "spec": {"repo": "https://git.example.com/app", "branch": "main"},
        "status": {"commit": "abc"},
    }


def secret():
    return make("v1", "Secret", "login", annotations={APPLIED: CANARY, "copy": CANARY}) | {
        "data": {"password": ENCODED_CANARY, "empty": ""}
    }


def pod(name="web", **spec):
    containers = {
        "initContainers": [{"name": "init", "image": "web:1"}],
        "containers": [{"name": "main", "image": "web:1"}],
    }
    return make("v1", "Pod", name) | {"spec": containers | spec}


def deployment(value="1"):
    labels = {"app": "web"}
    containers = [
        {"name": "sidecar", "image": "sidecar:1"},
        {"name": "main", "image": "web:1", "env": [{"name": "A", "value": value}]},
    ]
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return make("apps/v1", "Deployment", "web") | {"spec": spec}


def write_to(obj, method, body):
    metadata = obj["metadata"]
    return Write(ref_of(obj), metadata["uid"], metadata["resourceVersion"], method, body)
