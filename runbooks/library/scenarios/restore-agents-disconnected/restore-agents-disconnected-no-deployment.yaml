format: 1
title: Minutes after a restore, a Bundle with Helm values has no BundleDeployment
management:
  remove: [BundleDeployment/cluster-fleet-default-edge-1-*/platform-monitoring]
  objects:
    - kind: Cluster
      metadata: {name: edge-1, creationTimestamp: now-3m}
      status: {agent: {lastSeen: now-8m}}
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-*
        lines: ['{"level":"error","msg":"failed to report cluster status","error":"Unauthorized"}']
expect:
  findings: [{runbook: restore-agents-disconnected, target: fleet-default/edge-1, confidence: confirmed, evidence: Unauthorized}]
  runs:
    - runbook: restore-agents-disconnected
      approve: [force-redeploy]
      acknowledge: [missing-bundles]
      outcome: refused
      writes: []
      says: [would uninstall those workloads]
