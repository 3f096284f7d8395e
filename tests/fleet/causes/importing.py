"""Mistakes that stop a cluster from being imported."""

import yaml

from tests.fleet.causes import mistake
from tests.fleet.lab.installation import (
    WORKSPACE,
    core_object,
    fleet_object,
)


def imported(fleet, name, data, **spec):
    """A Cluster with this data in its kubeconfig Secret."""
    if data:
        fleet.create(core_object("Secret", name, WORKSPACE, stringData=data))
    fleet.create(fleet_object("Cluster", name, {"kubeConfigSecret": name, **spec}))
    yield
    fleet.delete("clusters", name)


def kubeconfig(fleet, user=None, **top):
    cluster = fleet.downstream.context("harness")["cluster"] | {"server": fleet.downstream.url}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "edge",
        "clusters": [{"name": "edge", "cluster": cluster}],
        "users": [{"name": "edge", "user": user or {"token": "revoked"}}],
        "contexts": [{"name": "edge", "context": {"cluster": "edge", "user": "edge"}}],
    }
    return {"value": yaml.safe_dump(config | top)}


@mistake("cluster-import-failed/credential-rejected")
def revoked_token(fleet, name):
    yield from imported(fleet, name, kubeconfig(fleet))


@mistake("cluster-import-failed/key-missing")
def kubeconfig_under_other_key(fleet, name):
    yield from imported(fleet, name, {"config": kubeconfig(fleet)["value"]})


@mistake("cluster-import-failed/not-a-kubeconfig")
def kubeconfig_encoded_twice(fleet, name):
    yield from imported(fleet, name, {"value": "YXBpVmVyc2lvbjogdjEK"})


@mistake("cluster-import-failed/context-missing")
def renamed_context(fleet, name):
    yield from imported(fleet, name, kubeconfig(fleet, **{"current-context": "prod"}))


@mistake("cluster-import-failed/login-plugin")
def cloud_login(fleet, name):
    plugin = {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "example-login"}
    yield from imported(fleet, name, kubeconfig(fleet, {"exec": plugin}))


@mistake("cluster-import-failed/refers-to-files")
def certificate_in_file(fleet, name):
    user = {"client-certificate": "/home/jane/client.crt", "client-key": "/home/jane/client.key"}
    yield from imported(fleet, name, kubeconfig(fleet, user))


@mistake("cluster-import-failed/secret-namespace-refused")
def secret_elsewhere(fleet, name):
    yield from imported(fleet, name, None, kubeConfigSecretNamespace="default")
