format: 1
title: After a restore, an agent cannot resolve the manager's name
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1, creationTimestamp: now-1h}
      status: {agent: {lastSeen: now-5h}}
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-*
        lines:
          - >-
            level=error msg="Current credential failed, falling back to reregistering: Get
            \"https://rancher.example.com/apis\": dial tcp: lookup rancher.example.com: no such host"
          - >-
            level=error msg="Failed to register agent: re-registration failed: looking up secret
            cattle-fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found"
expect:
  findings: [{runbook: agent-cannot-reach-manager, target: fleet-default/edge-1}]
  runs: [{runbook: restore-agents-disconnected, outcome: not-present}]
