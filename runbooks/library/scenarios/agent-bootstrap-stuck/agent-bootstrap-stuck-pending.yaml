format: 1
title: A redeploy is pending, because the import fails
based_on: agent-bootstrap-stuck
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {redeployAgentGeneration: 5}
      status:
        agentDeployedGeneration: 4
        conditions: [{type: Imported, status: "False", message: the kubeconfig is not valid, lastUpdateTime: now-1m}]
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2}]
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      outcome: unresolved
      writes: []
      says: [already pending, the kubeconfig is not valid]
