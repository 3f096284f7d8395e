"""The resources and labels of Fleet and Rancher that Python needs by name."""

GROUP = "fleet.cattle.io"
BUNDLES = f"bundles.{GROUP}"
BUNDLE_DEPLOYMENTS = f"bundledeployments.{GROUP}"
CLUSTERS = f"clusters.{GROUP}"
CLUSTER_GROUPS = f"clustergroups.{GROUP}"
CONTENTS = f"contents.{GROUP}"
GITREPOS = f"gitrepos.{GROUP}"
HELMOPS = f"helmops.{GROUP}"
FLEET_WORKSPACES = "fleetworkspaces.management.cattle.io"
MANAGED_CHARTS = "managedcharts.management.cattle.io"
PROVISIONING_CLUSTERS = "clusters.provisioning.cattle.io"
RANCHER_CLUSTERS = "clusters.management.cattle.io"
SETTINGS = "settings.management.cattle.io"

WITHOUT_NAMESPACE = (FLEET_WORKSPACES, RANCHER_CLUSTERS, SETTINGS)

# By the names under which a runbook reads what its target is or belongs to.
RELATIVES = {"cluster": CLUSTERS, "bundle": BUNDLES, "gitrepo": GITREPOS}

BUNDLE_LABEL = f"{GROUP}/bundle-name"
BUNDLE_NAMESPACE_LABEL = f"{GROUP}/bundle-namespace"
CLUSTER_LABEL = f"{GROUP}/cluster"
CLUSTER_NAMESPACE_LABEL = f"{GROUP}/cluster-namespace"
COMMIT_LABEL = f"{GROUP}/commit"
SHARD_LABEL = f"{GROUP}/shard-ref"
HELMOP_LABEL = f"{GROUP}/fleet-helm-name"
REPO_LABEL = f"{GROUP}/repo-name"
DISPLAY_NAME_LABEL = "management.cattle.io/cluster-display-name"
RANCHER_CLUSTER_LABEL = "management.cattle.io/cluster-name"

SYSTEM_NAMESPACES = ("cattle-fleet-system", "fleet-system")
LOCAL_AGENT_NAMESPACE = "cattle-fleet-local-system"
