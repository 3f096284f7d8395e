format: 1
title: The first agent does not come back, so the others are left alone
based_on: restore-agents-disconnected
contexts: []
management:
  remove: [Restore/migration]
  objects:
    - {kind: Cluster, metadata: {name: edge-*, namespace: fleet-default, creationTimestamp: now-2m}}
    - {kind: BundleDeployment, metadata: {name: "*", namespace: cluster-fleet-default-*}, status!: {}}
reactions: []
expect:
  findings:
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-1, evidence: comes from a backup}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-2}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-3}
  runs:
    - runbook: restore-agents-disconnected
      approve: [force-redeploy]
      outcome: applied-not-resolved
      writes: [{step: force-redeploy, object: Cluster/edge-1}]
