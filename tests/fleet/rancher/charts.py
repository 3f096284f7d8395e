"""Rancher's own chart, rendered, and the repository from which it installs Fleet."""

import json
import shutil

import yaml

from tests.fleet.lab import programs
from tests.fleet.lab.installation import CHECKIN_SECONDS, ELECTION, config_map, core_object
from tests.fleet.rancher.images import CHARTS, FLEET, FLEET_CHART, INTERNAL, VERSION, folder

NAMESPACE = "cattle-system"
# A chart for ManagedCharts to name.
APP, APP_VERSION = "dashboards", "1.0.0"


def publish(fleet):
    """Packages Fleet's charts as Rancher's repository has them, and one small chart beside."""
    repository, sources = fleet.git.directory / CHARTS, fleet.directory / "chart-sources"
    for name in ("fleet", "fleet-crd"):
        shutil.copytree(programs.folder(FLEET) / "charts" / name, sources / name)
        values = sources / name / "values.yaml"
        values.write_text(values.read_text().replace("tag: dev", f"tag: {FLEET}"))
        versions = ("--version", FLEET_CHART, "--app-version", FLEET.removeprefix("v"))
        fleet.management.helm("package", sources / name, *versions, "-d", repository)
    (sources / APP / "templates").mkdir(parents=True)
    about = {"apiVersion": "v2", "name": APP, "version": APP_VERSION}
    (sources / APP / "Chart.yaml").write_text(yaml.safe_dump(about))
    (sources / APP / "templates" / "app.yaml").write_text(config_map(APP, theme="dark"))
    fleet.management.helm("package", sources / APP, "-d", repository)
    fleet.management.helm("repo", "index", repository)
    releases = {"releases": [], "channels": []}
    fleet.git.commit(CHARTS, {"data.json": json.dumps({"k3s": releases, "rke2": releases})})


def rancher_objects(fleet, hostname, password):
    chart = shutil.copytree(folder() / "chart", fleet.directory / "rancher-chart")
    about = (chart / "Chart.yaml").read_text()
    about = about.replace("%VERSION%", VERSION.removeprefix("v")).replace("%APP_VERSION%", VERSION)
    (chart / "Chart.yaml").write_text(about)
    values = {
        "hostname": hostname,
        "replicas": 1,
        "bootstrapPassword": password,
        "fleet": {
            "agentCheckinInterval": f"{CHECKIN_SECONDS}s",
            "leaderElection": ELECTION,
            "agent": {"leaderElection": ELECTION},
        },
    }
    (chart / "lab.json").write_text(json.dumps(values))
    flags = ("--namespace", NAMESPACE, "--no-hooks", "--values", chart / "lab.json")
    rendered = yaml.safe_load_all(fleet.management.helm("template", "rancher", chart, *flags))
    # There is no cert-manager. Rancher signs its own certificate.
    objects = [_fitted(each) for each in rendered if each and each["kind"] != "Issuer"]
    # The chart makes this Secret in a hook.
    secret = {"bootstrapPassword": password}
    return [core_object("Secret", "bootstrap-secret", NAMESPACE, stringData=secret), *objects]


def _fitted(obj):
    if obj["kind"] not in ("ClusterRoleBinding", "PriorityClass"):
        obj["metadata"].setdefault("namespace", NAMESPACE)
    if obj["metadata"]["name"] == "rancher-internal":
        obj["spec"]["clusterIP"] = INTERNAL[0]
    if obj["kind"] == "Deployment":
        obj["spec"]["strategy"] = {"type": "Recreate"}
        container = obj["spec"]["template"]["spec"]["containers"][0]
        # Finding its peers needs a default route.
        container["env"] = [x for x in container["env"] if x["name"] != "CATTLE_PEER_SERVICE"]
    return obj
