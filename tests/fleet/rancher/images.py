"""Where Rancher's programs are, and what its images would give them.

Every default that names an outside host is pointed at the lab's Git server.
"""

import json
import os
import shutil
from pathlib import Path

from tests.fleet.lab import images, programs
from tests.fleet.lab.images import ON_PATH, Program
from tests.fleet.lab.network import ENDPOINTS, GIT, HTTP_PORT
from tests.harness.controlplane import program

VERSION, FLEET = "v2.15.0", "v0.16.1"
FLEET_CHART = f"110.0.0+up{FLEET.removeprefix('v')}"
CONTENTS = ("rancher", "agent", "helm", "chart", "cluster-api")
# Fleet's controller reaches clusters at the address of the Service rancher-internal.
INTERNAL = ("127.0.2.10", 443)
CHARTS = "charts"

_LAB = f"http://{GIT}:{HTTP_PORT}/{CHARTS}"
_REPOSITORIES = ("CHART", "PARTNER_CHART", "RKE2_CHART")
_ADDRESSES = (
    "CLI_URL_DARWIN CLI_URL_LINUX CLI_URL_WINDOWS ENGINE_INSTALL_URL ENGINE_ISO_URL "
    "GITHUB_PROXY_API_URL CSI_PROXY_AGENT_URL SYSTEM_AGENT_INSTALL_SCRIPT "
    "WINS_AGENT_INSTALL_SCRIPT UI_DASHBOARD_INDEX UI_DASHBOARD_HARVESTER_LEGACY_PLUGIN"
)
_COMMON = {
    # Without it Rancher wants a chroot jail for its node drivers.
    "CATTLE_DEV_MODE": "true",
    "CATTLE_UI_OFFLINE_PREFERRED": "true",
    "CATTLE_SERVER_VERSION": VERSION,
    "CATTLE_RKE_METADATA_CONFIG": json.dumps({"url": f"{_LAB}/data.json"}),
    **{f"CATTLE_{name}": f"{_LAB}/absent" for name in _ADDRESSES.split()},
    **{f"CATTLE_{name}_DEFAULT_URL": _LAB for name in _REPOSITORIES},
    **{f"CATTLE_{name}_DEFAULT_BRANCH": "main" for name in _REPOSITORIES},
}
_SERVER = {
    "CATTLE_FEATURES": "harvester=false,turtles=false,managed-system-upgrade-controller=false",
    "CATTLE_FLEET_VERSION": FLEET_CHART,
    "CATTLE_AGENT_IMAGE": f"rancher/rancher-agent:{VERSION}",
    # It only asks whether this is set.
    "KUBERNETES_PORT": "set",
    "LAB_SERVES": "1",
}
_AUTHORITIES = "/etc/kubernetes/ssl/certs"
_RUN_HELM = 'for f in operation*; do KUBECONFIG=/opt/kubeconfig xargs -0a "$f" helm || exit; done'


def folder():
    return Path(os.environ["RANCHER_BINARIES"]).resolve() / VERSION


def obstacle():
    """Why Rancher cannot run here, or None."""
    if not os.environ.get("RANCHER_BINARIES"):
        return "needs Rancher's programs in $RANCHER_BINARIES; see docs/real-fleet.md"
    if missing := [name for name in CONTENTS if not (folder() / name).exists()]:
        return f"needs {', '.join(missing)} in $RANCHER_BINARIES/{VERSION}"
    if os.geteuid() != 0:
        return "needs root, as Rancher listens on the ports 80 and 443 of its own network"
    return programs.obstacle(FLEET)


def program_for(container, *, kubeconfig, authority):
    """`kubeconfig` is for Helm's pods, and `authority` holds Rancher's CA for its agent."""
    name = container["image"].rpartition(":")[0].rpartition("/")[2]
    tools = {f"{ON_PATH}/{each}": folder() / each for each in ("rancher", "agent", "helm")}
    tools[f"{ON_PATH}/kubectl"] = shutil.which(program("kubectl"))
    if name == "rancher":
        return Program(["rancher", *container["args"]], tools, _COMMON | _SERVER)
    if name == "rancher-agent":
        files = tools | {f"{_AUTHORITIES}/serverca": authority}
        return Program(["agent"], files, _COMMON | {"SSL_CERT_DIR": _AUTHORITIES})
    if name == "shell" and container["name"] == "helm":
        return Program(["sh", "-c", _RUN_HELM], tools | {"/opt/kubeconfig": kubeconfig})
    if name == "shell" and container["name"].startswith("init"):
        return Program(["true"])
    found = images.program_for(container)
    return found and found._replace(endpoints=(*ENDPOINTS, INTERNAL))
