format: 1
title: The FleetWorkspace of the local cluster is gone
management:
  objects: [{apiVersion: management.cattle.io/v3, kind: FleetWorkspace, metadata: {name: fleet-default}}]
expect:
  findings: [{runbook: rancher-cluster-unlinked, target: local, cause: workspace-missing}]
  runs: [{runbook: rancher-cluster-unlinked, outcome: stopped, says: ["name: fleet-local"]}]
