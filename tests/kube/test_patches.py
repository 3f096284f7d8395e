import json

import pytest

from kube.access import Write
from kube.objects import Ref
from kube.patches import apply_write, merge_patch, strategic_patch


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ({"a": 1, "b": 2}, {"a": None, "c": 3}, {"b": 2, "c": 3}),
        ({"a": {"b": 1}}, {"a": {"c": 2}}, {"a": {"b": 1, "c": 2}}),
        ({"env": [{"name": "A"}]}, {"env": [{"name": "B"}]}, {"env": [{"name": "B"}]}),
        ({"a": "text"}, {"a": {"b": None, "c": 1}}, {"a": {"c": 1}}),
    ],
)
def test_merge_patch(before, patch, after):
    assert merge_patch(before, patch) == after


def test_a_result_shares_nothing_with_its_inputs():
    obj, patch = {"a": [1]}, {"b": [2]}
    for value in merge_patch(obj, patch).values():
        value.clear()
    assert (obj, patch) == ({"a": [1]}, {"b": [2]})


def env(*names):
    return [{"name": name, "value": "new"} for name in names]


def test_strategic_patches_come_out_as_on_the_real_server(management):
    variables = [{"name": name, "value": "old"} for name in "ABC"]
    containers = [{"name": "side", "image": "a"}, {"name": "main", "image": "b", "env": variables}]
    labels = {"app": "web"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    stored = management.put(
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "web", "namespace": "shop"},
            "spec": {"selector": {"matchLabels": labels}, "template": template},
        }
    )
    for change in [
        {"image": "c"},
        {"env": env("B")},
        {"env": env("D")},
        {"env": env("C", "D", "A")},
        {"env": env("B", "D")},
        {"env": env("D", "C")},
        {"env": [{"name": "B", "value": None}]},
        {"env": [{"name": "B", "$patch": "delete"}]},
        {"env": [{"name": name, "$patch": "delete"} for name in "ABC"]},
        {"env": [{"$patch": "replace"}, *env("D")]},
    ]:
        patch = {"spec": {"template": {"spec": {"containers": [{"name": "main", **change}]}}}}
        printed = management.kubectl(
            *["patch", "deployment", "web", "-n", "shop", "--dry-run=server", "-o", "json"],
            *["-p", json.dumps(patch)],
        )
        assert strategic_patch(stored, patch)["spec"] == json.loads(printed)["spec"], change


def test_an_item_of_a_merged_list_needs_its_name():
    with pytest.raises(ValueError, match="has no name"):
        strategic_patch({}, {"env": [{"value": "a"}]})


@pytest.mark.parametrize(
    ("resource", "method", "after"),
    [
        ("clusters.fleet.cattle.io", "merge", {"spec": "new", "status": "old"}),
        ("clusters.fleet.cattle.io", "replace-status", {"spec": "old", "status": "new"}),
        ("clusters.management.cattle.io", "merge", {"spec": "new", "status": "new"}),
        ("pods", "delete", None),
    ],
)
def test_status_is_written_apart(resource, method, after):
    write = Write(Ref(resource, "", "a"), "uid", "1", method, {"spec": "new", "status": "new"})
    assert apply_write({"spec": "old", "status": "old"}, write) == after
