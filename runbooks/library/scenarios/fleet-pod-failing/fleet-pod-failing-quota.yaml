format: 1
title: A quota allows no pod for fleet-controller
management:
  remove: [Pod/fleet-controller-*]
  objects:
    - kind: Deployment
      metadata: {name: fleet-controller}
      status:
        readyReplicas: null
        availableReplicas: null
        conditions:
          - {type: Available, status: "False", reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability., lastTransitionTime: now-5h}
          - type: ReplicaFailure
            status: "True"
            reason: FailedCreate
            message: 'pods "fleet-controller-5d8f7c-x2x9k" is forbidden: exceeded quota: system, requested: pods=1, used: pods=2, limited: pods=2'
reactions:
  - when: {manual: unblock-controller}
    after: 30
    management: {restore: [Pod/fleet-controller-*], heal: [Deployment/fleet-controller]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller, confidence: confirmed, evidence: exceeded quota}]
  runs:
    - runbook: fleet-pod-failing
      targets: [Deployment/cattle-fleet-system/fleet-controller]
      manual: [unblock-controller]
      outcome: resolved
      says: [Raise the quota]
      writes: []
