format: 1
title: The Deployment of fleet-controller has been deleted
installation: {namespace: fleet-system}
management:
  remove: [Deployment/fleet-controller, Pod/fleet-controller-*]
reactions:
  - when: {manual: reinstall-controller}
    after: 30
    management: {restore: [Deployment/fleet-controller, Pod/fleet-controller-*]}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-system/fleet-controller, confidence: confirmed, evidence: does not exist}]
  runs:
    - {runbook: fleet-pod-failing, manual: [reinstall-controller], outcome: resolved, says: [rollback fleet], writes: []}
    - {runbook: fleet-pod-failing, targets: [Deployment/fleet-system/fleet-controller], outcome: stopped}
