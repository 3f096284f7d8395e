format: 1
title: The local agent is switched off, and the old Secrets are still there
based_on: agent-bootstrap-stuck-guards
management:
  remove: [Secret/fleet-agent, Pod/fleet-agent-*]
  restore: [Cluster/edge-*, BundleDeployment/shop-api]
  objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: fleet-agent-bootstrap, namespace: cattle-fleet-local-system}}
expect:
  findings: []
  runs:
    - {runbook: agent-bootstrap-stuck, targets: [fleet-local/local], approve: [force-redeploy], outcome: could-not-tell, writes: [], says: [localAgentDisabled]}
