"""Bundles, and the objects in them, for the mistakes that show in a deployment."""

import yaml

from tests.fleet.lab.images import SHELL_IMAGE
from tests.fleet.lab.installation import (
    CLUSTER,
    config_map,
    core_object,
    field,
    fleet_object,
)

RBAC = "rbac.authorization.k8s.io"
HELM_3 = ("v0.13.0",)
TARGETS = [{"clusterName": CLUSTER}]


def resources(files):
    """A file is text, or an object to write as YAML."""
    return [
        {"name": path, "content": each if isinstance(each, str) else yaml.safe_dump(each)}
        for path, each in files.items()
    ]


def bundle(fleet, name, files=None, **spec):
    """It deploys to a namespace of its own name, by default one ConfigMap."""
    files = files or {"main.yaml": config_map(name, a="1")}
    defaults = {"defaultNamespace": name, "targets": TARGETS, "resources": resources(files)}
    fleet.create(fleet_object("Bundle", name, defaults | spec))


def deploy(fleet, name, obj, **spec):
    bundle(fleet, name, {"main.yaml": obj}, **spec)


def change(fleet, name, before, after, **spec):
    deploy(fleet, name, before, **spec)
    fleet.wait(lambda: field(fleet.deployment(name), "status.release"), "the first release")
    fleet.patch("bundles", name, {"spec": {"resources": resources({"main.yaml": after})}})


def chart(fleet, name, value="red", files=None, about=None, **helm):
    """A chart with one ConfigMap, which holds `value`. `about` goes into Chart.yaml."""
    own = {
        "Chart.yaml": {"apiVersion": "v2", "name": "web", "version": "1.0.0"} | (about or {}),
        "values.yaml": "page: {colour: red}\n",
        "templates/main.yaml": config_map(name).replace("data: {}", f"data:\n  a: {value}"),
    }
    bundle(fleet, name, own | (files or {}), helm=helm)


def kustomize(fleet, name, files=None, **kustomization):
    own = {
        "main.yaml": config_map("web", a="1"),
        "kustomization.yaml": {"resources": ["main.yaml"]} | kustomization,
    }
    bundle(fleet, name, own | (files or {}))


def prepare(fleet, name, *objects):
    """Create the bundle's namespace downstream, and the objects."""
    for obj in (core_object("Namespace", name), *objects):
        fleet.downstream.api.create(obj)


def of_group(version, kind, name, namespace=None, **fields):
    return core_object(kind, name, namespace, **fields) | {"apiVersion": version}


def pod_spec(**container):
    return {"containers": [{"name": "web", "image": "registry.fleet.test/web:1", **container}]}


def workload(kind="Deployment", app="web", container=None, **spec):
    template = {"metadata": {"labels": {"app": app}}, "spec": pod_spec(**container or {})}
    defaults = {"selector": {"matchLabels": {"app": app}}, "template": template}
    return of_group("apps/v1", kind, "web", spec=defaults | spec)


def job(script, annotations=None, image=SHELL_IMAGE):
    pod = pod_spec(image=image, command=["sh", "-c", script]) | {"restartPolicy": "Never"}
    made = of_group("batch/v1", "Job", "migrate", spec={"backoffLimit": 0})
    made["spec"]["template"] = {"spec": pod}
    made["metadata"]["annotations"] = annotations or {}
    return made


def service(name="web", namespace=None, port=None, **spec):
    ports = [{"port": 80, **(port or {})}]
    return core_object("Service", name, namespace, spec={"ports": ports} | spec)


def claim(size, **spec):
    wanted = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return core_object("PersistentVolumeClaim", "data", spec=wanted | spec)


def binding(role):
    reference = {"apiGroup": RBAC, "kind": "Role", "name": role}
    return of_group(f"{RBAC}/v1", "RoleBinding", "web", roleRef=reference)


def crd(name, *versions):
    schema = {"openAPIV3Schema": {"type": "object"}}
    served = [
        {"name": each, "served": True, "storage": each == versions[0], "schema": schema}
        for each in versions
    ]
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": f"{name}.example.com", "scope": "Namespaced", "names": names}
    return of_group(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        f"widgets.{name}.example.com",
        spec=spec | {"versions": served},
    )
