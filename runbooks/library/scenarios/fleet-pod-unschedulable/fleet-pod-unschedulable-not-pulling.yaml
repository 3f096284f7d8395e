format: 1
title: The agent is Pending on a node that cannot pull its image
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-3}, status: {agent: {lastSeen: now-4h}}}
downstream:
  edge-3:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-*}
        status:
          phase: Pending
          conditions: [{type: Ready, status: "False"}]
          containerStatuses: [{name: fleet-agent, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]
expect:
  findings:
    - {runbook: fleet-pod-failing, target: fleet-default/edge-3, evidence: cannot pull}
  runs:
    - {runbook: fleet-pod-unschedulable, targets: [fleet-default/edge-3], outcome: not-present}
