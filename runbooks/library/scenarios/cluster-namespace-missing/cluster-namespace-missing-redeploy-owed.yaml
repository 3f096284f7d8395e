format: 1
title: The namespace is back, and the agent is still locked out
based_on: cluster-namespace-missing
management:
  restore: [Namespace/cluster-fleet-default-edge-2-*, BundleDeployment/cluster-fleet-default-edge-*/*]
  objects:
    - {kind: Namespace, metadata: {name: cluster-fleet-default-edge-2-*, creationTimestamp: now-5m}}
    - kind: Cluster
      metadata: {name: edge-2, annotations: {fleetmedic/nudged: now-5m}}
      status: {agent: {lastSeen: now-12m}}
expect:
  findings: [{runbook: cluster-namespace-missing, target: fleet-default/edge-2, evidence: was recreated}]
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster, force-redeploy]
      outcome: resolved
      writes: [{step: force-redeploy, object: Cluster/edge-2}]
    - {runbook: cluster-namespace-missing, approve: [nudge-cluster], outcome: stopped, writes: []}
