format: 1
title: The pod of fleet-controller hangs on a dead node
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
      metadata: {name: fleet-controller-*, deletionTimestamp: now-5h}
      status: {conditions: [{type: Ready, status: "False"}]}
reactions:
  - when: {manual: unblock-controller}
    after: 30
    management: {restore: [Pod/fleet-controller-*], heal: [Deployment/fleet-controller]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller, confidence: confirmed, evidence: stuck in Terminating}]
  runs:
    - runbook: fleet-pod-failing
      targets: [Deployment/cattle-fleet-system/fleet-controller]
      manual: [unblock-controller]
      outcome: resolved
      says: [its node node-1]
      writes: []
