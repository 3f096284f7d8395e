"""Requests that a real API server refuses with a message that quotes their values."""

import json
from functools import partial

import pytest

from tests.harness.api import ApiError
from tests.safety.canaries import canary, known


def _object(version, kind, **fields):
    metadata = {"name": "shop", "namespace": "default"}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def _pod_spec(place):
    env = [{"name": name, "value": canary(f"{place}: {name}")} for name in ("DSN", "DB_PASSWORD")]
    env.append({"name": "CONFIG", "value": f'a: "}}"\nb: {canary(f"{place}: second line")}'})
    container = {"name": "app", "image": "shop:1", "env": env, "args": [canary(f"{place}: args")]}
    return {"containers": [container], "restartPolicy": "Never"}


def _template(place, **changes):
    return {"metadata": {"labels": {"app": "shop"}}, "spec": _pod_spec(place) | changes}


def _job(place):
    return _object("batch/v1", "Job", spec={"template": _template(place)})


def _workload(kind, place, **spec):
    template = _template(place, restartPolicy="Always")
    selector = {"matchLabels": {"app": "shop"}}
    return _object("apps/v1", kind, spec={"selector": selector, "template": template} | spec)


def _claim(place):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return _object("v1", "PersistentVolumeClaim", spec=spec | {"storageClassName": canary(place)})


def _volume(place):
    csi = {"driver": "a.example.com", "volumeHandle": "a", "volumeAttributes": {"a": canary(place)}}
    spec = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "csi": csi}
    return _object("v1", "PersistentVolume", spec=spec) | {"metadata": {"name": "shop"}}


def _pod_with(**container):
    return _object("v1", "Pod", spec={"containers": [{"name": "a", "image": "a", **container}]})


def _secret(**fields):
    return _object("v1", "Secret", **fields)


_FROM_FIELD = {"fieldRef": {"fieldPath": "metadata.name"}}

# In place of an object that exists: the new one is sent as Helm 4 does, by server-side apply.
APPLY = "application/apply-patch+yaml"

# By name: the object that exists, if any; the one that is refused; what must stay readable.
REFUSALS = {
    "Job": (_job("old Job"), _job("Job"), ["spec.template: Invalid value", "field is immutable"]),
    "Pod": (
        _object("v1", "Pod", spec=_pod_spec("old Pod")),
        _object("v1", "Pod", spec=_pod_spec("Pod")),
        ["pod updates may not change fields", '"Env"', '"Value"', "DB_PASSWORD"],
    ),
    "StatefulSet": (
        _workload("StatefulSet", "old StatefulSet", serviceName="a"),
        _workload("StatefulSet", "StatefulSet", serviceName="b"),
        ["updates to statefulset spec for fields other than 'replicas'"],
    ),
    "selector": (
        _workload("Deployment", "old selector"),
        _workload("Deployment", "selector", selector={"matchLabels": {"a": canary("selector")}}),
        ["spec.selector: Invalid value", "field is immutable", "does not match template"],
    ),
    "PersistentVolumeClaim": (
        _claim("old claim"),
        _claim("claim"),
        ["spec is immutable after creation", '"StorageClassName"'],
    ),
    "PersistentVolume": (
        _volume("old volume"),
        _volume("volume"),
        ["spec.persistentvolumesource is immutable after creation", '"VolumeAttributes"'],
    ),
    "immutable Secret": (
        _secret(immutable=True, stringData={"a": canary("old immutable Secret")}),
        _secret(immutable=True, stringData={"a": canary("immutable Secret")}),
        ["data: Forbidden: field is immutable when `immutable` is set"],
    ),
    "Docker Secret": (
        None,
        _secret(
            type="kubernetes.io/dockerconfigjson",
            stringData={".dockerconfigjson": canary("Docker Secret")},
        ),
        ["data[.dockerconfigjson]: Invalid value", "invalid character"],
    ),
    "empty Secret": (
        None,
        _secret(type="kubernetes.io/basic-auth"),
        ["data[username]: Required value, data[password]: Required value"],
    ),
    "ConfigMap key": (
        None,
        _object("v1", "ConfigMap", data={"a b": canary("ConfigMap key")}),
        ['data[a b]: Invalid value: "a b": a valid config key must consist of'],
    ),
    "ConfigMap number": (
        _object("v1", "ConfigMap"),
        _object("v1", "ConfigMap", data={"pin": 7, "dsn": canary("ConfigMap number")}),
        ["cannot unmarshal number into Go struct field ConfigMap.data of type string"],
    ),
    "Secret, not base64": (
        _secret(),
        _secret(data={"dsn": canary("not base64") + "!"}),
        ["illegal base64 data"],
    ),
    "apply, number": (
        APPLY,
        _pod_with(env=[{"name": "PIN", "value": int(known("apply, number", "739146820518"))}]),
        ['.env[name="PIN"].value: expected string'],
    ),
    "apply, text": (
        APPLY,
        _secret(stringData=canary("apply, text")),
        [".stringData: expected map"],
    ),
    "env": (
        None,
        _pod_with(env=[{"name": "DSN", "value": canary("env"), "valueFrom": _FROM_FIELD}]),
        ["env[0].valueFrom: Invalid value", "may not be specified when `value` is not empty"],
    ),
    "port": (
        None,
        _pod_with(ports=[{"containerPort": 70000}], imagePullPolicy="Sometimes"),
        ["containerPort: Invalid value: 70000", 'Unsupported value: "Sometimes"'],
    ),
}


def message_of(api, name):
    """The server must be empty."""
    old, new, _ = REFUSALS[name]
    resource = api.resource_of(new)
    if old is APPLY:
        url = resource.url("default", "shop")
        send = partial(api.request, "PATCH", url, new, APPLY, fieldManager="helm")
    elif old:
        api.create(old)
        send = partial(api.patch, resource.name, "default", "shop", new)
    else:
        send = partial(api.create, new)
    with pytest.raises(ApiError) as refused:
        send()
    return json.loads(str(refused.value).split(": ", 2)[2])["message"]
