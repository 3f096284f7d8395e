format: 1
title: The agent registered itself, so it needs a new token by hand
based_on: agent-bootstrap-stuck
management:
  objects: [{kind: Cluster, metadata: {name: edge-2}, spec: {kubeConfigSecret: null}}]
reactions:
  - {when: {manual: new-token}, after: 40, management: {heal: [Cluster/edge-2]}}
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2}]
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      manual: [new-token]
      outcome: resolved
      writes: []
      says: [ClusterRegistrationToken, "--kube-context edge-2", "grep '^token'", --reset-then-reuse-values]
