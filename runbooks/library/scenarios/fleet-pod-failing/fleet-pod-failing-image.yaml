format: 1
title: The init container of an agent on Fleet 0.11 cannot pull its image
installation: {fleet: 0.11.4, registry: mirror.example.com:5000}
management:
  objects: [{kind: Cluster, metadata: {name: edge-3}, status: {agent!: {}}}]
downstream:
  edge-3:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-0}
        status:
          phase: Pending
          conditions: [{type: Ready, status: "False"}]
          initContainerStatuses: [{name: fleet-agent-register, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]
      - apiVersion: v1
        kind: Event
        metadata: {name: fleet-agent-0.1, namespace: cattle-fleet-system}
        involvedObject: {kind: Pod, name: fleet-agent-0, namespace: cattle-fleet-system}
        lastTimestamp: now-1m
        reason: Failed
        message: "Failed to pull image: manifest unknown"
    logs: [{pod: fleet-agent-0, replace: true, lines: []}]
reactions:
  - when: {manual: mend-image}
    after: 200
    management: {heal: [Cluster/edge-3]}
    downstream:
      edge-3: {heal: [Pod/fleet-agent-0]}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-3, evidence: "cannot pull mirror.example.com:5000/rancher/fleet-agent:v0.11.4"}]
  runs:
    - {runbook: fleet-pod-failing, manual: [mend-image], outcome: resolved, says: [manifest unknown, restarts every provisioned RKE2 or K3s cluster]}
