format: 1
title: A registration that began a minute ago
based_on: agent-bootstrap-stuck
management:
  objects: [{kind: Cluster, metadata: {name: edge-2, creationTimestamp: now-1m}}]
downstream:
  edge-2:
    logs:
      - {pod: fleet-agent-*, replace: true, lines: ["Cannot find fleet-agent secret, running registration", Waiting for secret]}
expect:
  findings: []
  runs: [{runbook: agent-bootstrap-stuck, targets: [fleet-default/edge-2], outcome: not-present}]
