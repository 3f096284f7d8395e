"""Releasing a field takes nothing else from its owner."""

import pytest

from kube.managed_fields import lost_fields, released

WEB = 'k:{"name":"web"}'
PORT = 'k:{"containerPort":80,"protocol":"TCP"}'
FIELDS = {
    "f:spec": {
        "f:replicas": {},
        "f:args": {},
        "f:selector": {},
        "f:containers": {
            WEB: {".": {}, "f:name": {}, "f:image": {}, "f:ports": {PORT: {"f:hostPort": {}}}},
            'k:{"name":"sidecar"}': {"f:image": {}},
        },
    }
}


@pytest.mark.parametrize(
    ("spec", "lost"),
    [
        ({"replicas": 1}, ["spec.replicas"]),
        ({"replicas": None}, ["spec.replicas"]),
        ({"args": ["one"]}, ["spec.args"]),
        ({"selector": {"app": "web"}}, ["spec.selector"]),
        ({"containers": [{"name": "web", "image": "a"}]}, ["spec.containers[name=web].image"]),
        (
            {"containers": [{"name": "web", "ports": [{"containerPort": 80, "hostPort": 1}]}]},
            ["spec.containers[name=web].ports[containerPort=80,protocol=TCP].hostPort"],
        ),
        ({"$setElementOrder/containers": [{"name": "web"}], "paused": True}, []),
        ({"containers": [{"name": "other", "image": "a"}]}, []),
    ],
)
def test_only_the_fields_of_the_patch_are_released(spec, lost):
    entries = [{"manager": name, "fieldsV1": FIELDS} for name in ("kubectl", "helm")]
    after = released(entries, {"spec": spec}, keeps=lambda entry: entry["manager"] == "helm")
    assert lost_fields(entries, after) == ({"kubectl": lost} if lost else {})


def test_an_entry_with_nothing_left_goes():
    entries = [{"manager": "kubectl", "fieldsV1": {"f:data": {"f:a": {}}}}]
    assert released(entries, {"data": {"a": "1"}}, keeps=lambda entry: False) == []
