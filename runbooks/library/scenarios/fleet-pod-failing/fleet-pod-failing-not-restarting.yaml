format: 1
title: fleet-controller restarted a moment ago, which is not a finding and does not count as healthy
management:
  objects:
    - kind: Deployment
      metadata: {name: fleet-controller}
      status:
        readyReplicas: null
        availableReplicas: null
        conditions:
          - {type: Available, status: "False", reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-20s}
    - kind: Pod
      metadata: {name: fleet-controller-*, creationTimestamp: now-20s}
      status:
        phase: Pending
        conditions: [{type: Ready, status: "False"}]
        containerStatuses: [{name: fleet-controller, ready: false, state: {waiting: {reason: ContainerCreating}}}]
expect:
  unchecked: ["*"]
  runs:
    - {runbook: fleet-pod-failing, targets: [cattle-fleet-system/fleet-controller], outcome: could-not-tell}
