"""Where Fleet's programs and charts are: `$FLEET_BINARIES/<version>/`."""

import os
import shutil
from pathlib import Path

from tests.harness.controlplane import missing_programs

VERSIONS = ("v0.12.0", "v0.13.0", "v0.16.1")
CONTENTS = ("fleetcontroller", "fleetagent", "fleet", "charts/fleet", "charts/fleet-crd")
KUBERNETES = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl")
TOOLS = ("bwrap", "git", "helm")


def folder(version):
    return Path(os.environ["FLEET_BINARIES"]).resolve() / version


def obstacle(version):
    """Why this version cannot run here, or None."""
    if not os.environ.get("FLEET_BINARIES"):
        return "needs Fleet's programs in $FLEET_BINARIES; see docs/real-fleet.md"
    # Older releases start their git jobs through a script in the image.
    contents = CONTENTS if version == VERSIONS[-1] else (*CONTENTS, "log.sh")
    if missing := [name for name in contents if not (folder(version) / name).exists()]:
        return f"needs {', '.join(missing)} in $FLEET_BINARIES/{version}"
    if missing := missing_programs(KUBERNETES):
        return f"needs {', '.join(missing)} in the folder that $KUBEBUILDER_ASSETS names"
    if missing := [name for name in TOOLS if not shutil.which(name)]:
        return f"needs {', '.join(missing)} on $PATH"
    return None
