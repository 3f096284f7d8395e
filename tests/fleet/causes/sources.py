"""GitRepos, HelmOps and their servers, for the mistakes that show in a source."""

import json

import yaml

from tests.fleet.contents import app, chart
from tests.fleet.lab.installation import WORKSPACE, core_object, fleet_object
from tests.fleet.lab.network import GIT, HTTPS_PORT

# These say some things in different words.
OLD, BOTH = ("v0.13.0",), ("v0.13.0", "v0.16.1")
EVERYWHERE = [{"clusterSelector": {}}]
NO_COMMIT = "9c8d7e6f" * 5
SIGN_IN_PAGE = "<!DOCTYPE html>\n<html>\n<style>a { color: red }</style>\n<p>Sign in: now</p>\n"


def answer(fleet, name, status, body):
    """The server gives this answer to every request below /name."""
    for server in fleet.git._servers:

        class Canned(server.RequestHandlerClass):
            def do_GET(self):
                if self.path.startswith(f"/{name}/"):
                    self._answer(status, body.encode())
                else:
                    super().do_GET()

        server.RequestHandlerClass = Canned


def secret(fleet, name, kind="Opaque", **data):
    fleet.create(core_object("Secret", name, WORKSPACE, type=kind, stringData=data))


def with_options(fleet, name, text):
    fleet.add_gitrepo(name, app(name) | {"app/fleet.yaml": text})


def with_chart(fleet, name, helm, **spec):
    fleet.add_gitrepo(name, app(name, helm=helm), **spec)


def with_dependency(fleet, name, **dependency):
    files = chart(name)
    files["app/Chart.yaml"] += yaml.safe_dump({"dependencies": [{"name": "web"} | dependency]})
    fleet.add_gitrepo(name, files)


def chart_repository(fleet, name, archive=None):
    """Its index lists web 1.0.0. Returns its URL."""
    entry = {"apiVersion": "v2", "name": "web", "version": "1.0.0", "urls": ["web-1.0.0.tgz"]}
    files = {"index.yaml": yaml.safe_dump({"apiVersion": "v1", "entries": {"web": [entry]}})}
    fleet.git.commit(f"{name}-charts", files | ({"web-1.0.0.tgz": archive} if archive else {}))
    return fleet.git.url(f"{name}-charts")


def registry(fleet, name):
    """It lists the tag 1.0.0, and holds nothing. Returns the chart's URL."""
    fleet.git.commit("v2", {f"{name}/tags/list": json.dumps({"name": name, "tags": ["1.0.0"]})})
    return f"oci://{GIT}:{HTTPS_PORT}/{name}"


def helmop(fleet, name, helm, namespace=WORKSPACE, **spec):
    spec = {"helm": helm, "targets": EVERYWHERE, "insecureSkipTLSVerify": True} | spec
    fleet.create(fleet_object("HelmOp", name, spec, namespace))
