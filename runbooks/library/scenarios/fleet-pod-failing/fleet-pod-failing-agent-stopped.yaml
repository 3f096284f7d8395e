format: 1
title: An agent was scaled to zero a moment ago
downstream:
  edge-2:
    remove: [Pod/fleet-agent-*]
    objects:
      - {kind: Deployment, metadata: {name: fleet-agent}, spec: {replicas: 0}, status: {readyReplicas: null, availableReplicas: null}}
reactions:
  - when: {on: edge-2, object: Deployment/fleet-agent, field: spec.replicas, equals: 1}
    after: 20
    management: {heal: [Cluster/edge-2]}
    downstream:
      edge-2: {restore: [Pod/fleet-agent-*], heal: [Deployment/fleet-agent]}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-2, cause: agent-scaled-to-zero, evidence: scaled to zero}]
  runs:
    - runbook: fleet-pod-failing
      approve: [start-agent]
      outcome: resolved
      writes: [{step: start-agent, object: Deployment/fleet-agent, fields: {spec.replicas: 1}}]
