format: 1
title: Silent agents that a redeploy would not help, or would harm
installation: {fleet: 0.16.1}
contexts: []
management:
  remove: [BundleDeployment/cluster-fleet-default-edge-2-*/shop-api]
  objects:
    - kind: ConfigMap
      metadata: {name: fleet-controller}
      data: {config: {bootstrap: {localAgentDisabled: true}}}
    - {kind: Cluster, metadata: {name: local}, status: {agent!: {}}}
    - {kind: Cluster, metadata: {name: edge-*, namespace: fleet-default}, status: {agent: {lastSeen: now-2d}}}
    - {kind: Cluster, metadata: {name: edge-1, labels: {fleet.cattle.io/cluster-management: other}}}
    - {kind: Cluster, metadata: {name: edge-3, deletionTimestamp: now-10s}, status: {agent!: {}}}
expect:
  findings:
    - {runbook: cluster-offline, target: fleet-default/edge-1}
    - {runbook: cluster-offline, target: fleet-default/edge-2}
  runs:
    - runbook: agent-bootstrap-stuck
      targets: [fleet-default/edge-1, fleet-default/edge-2, fleet-default/edge-3]
      approve: [force-redeploy]
      outcome: refused
      writes: []
      says: [not to manage the agent of, would uninstall those workloads, so Fleet installs no agent there]
