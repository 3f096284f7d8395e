format: 1
title: A new agent has been refused for minutes, and does not count as silent yet
based_on: agent-bootstrap-stuck
management:
  objects: [{kind: Cluster, metadata: {name: edge-2, creationTimestamp: now-6m}}]
downstream:
  edge-2:
    logs:
      - {pod: fleet-agent-*, lines: [{age: 5m, text: "Failed to register agent: Unauthorized"}]}
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2, confidence: confirmed}]
