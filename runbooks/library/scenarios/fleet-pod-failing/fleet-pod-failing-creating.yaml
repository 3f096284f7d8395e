format: 1
title: The pod of fleet-controller gets no network
management:
  objects:
    - kind: Deployment
      metadata: {name: fleet-controller}
      status:
        readyReplicas: null
        availableReplicas: null
        conditions:
          - {type: Available, status: "False", reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-5h}
    - kind: Pod
      metadata: {name: fleet-controller-*, creationTimestamp: now-5h}
      status:
        phase: Pending
        conditions: [{type: Ready, status: "False"}]
        containerStatuses: [{name: fleet-controller, ready: false, state: {waiting: {reason: ContainerCreating}}}]
    - apiVersion: v1
      kind: Event
      metadata: {name: fleet-controller.sandbox, namespace: cattle-fleet-system}
      involvedObject: {kind: Pod, namespace: cattle-fleet-system, name: fleet-controller-5d8f7c-abcde}
      type: Warning
      reason: FailedCreatePodSandBox
      message: "Failed to create pod sandbox: no IP addresses available in range set"
      lastTimestamp: now-1m
reactions:
  - when: {manual: unblock-controller}
    after: 30
    management: {restore: [Pod/fleet-controller-*], heal: [Deployment/fleet-controller]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller, confidence: confirmed, evidence: no IP addresses available}]
  runs:
    - runbook: fleet-pod-failing
      targets: [Deployment/cattle-fleet-system/fleet-controller]
      manual: [unblock-controller]
      outcome: resolved
      says: [a network plugin]
      writes: []
