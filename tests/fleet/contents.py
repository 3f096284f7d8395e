"""What the tests put into a Git repository, and the login to it."""

import base64

import yaml

from tests.fleet.lab.installation import WORKSPACE, config_map, core_object


def app(name, **options):
    """One ConfigMap, and a fleet.yaml with the options."""
    return {"app/main.yaml": config_map(name, a="1"), "app/fleet.yaml": yaml.safe_dump(options)}


def chart(name, **options):
    return {
        "app/Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n",
        "app/values.yaml": "page: {colour: red}\n",
        "app/templates/main.yaml": config_map(name, colour="{{ .Values.page.colour }}"),
        "app/fleet.yaml": yaml.safe_dump(options),
    }


def login(name, password):
    data = {"username": "deploy", "password": password}
    return core_object("Secret", name, WORKSPACE, type="kubernetes.io/basic-auth", stringData=data)


def encoded(data):
    return base64.b64encode(data).decode()


def workload(name, image="registry.fleet.test/web:1", **container):
    """A Deployment of one pod, in a namespace of its own."""
    labels = {"app": name}
    pod = {"containers": [{"name": "web", "image": image, **container}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    deployment = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}}
    files = {"app/web.yaml": yaml.safe_dump(deployment | {"spec": spec})}
    return files | {"app/fleet.yaml": f"defaultNamespace: {name}\n"}
