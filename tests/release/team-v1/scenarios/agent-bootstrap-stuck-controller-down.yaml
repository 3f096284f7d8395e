format: 1
title: The controller is scaled to zero, so nothing would act on a redeploy
based_on: agent-bootstrap-stuck
management:
  remove: [Pod/fleet-controller-*]
  objects: [{kind: Deployment, metadata: {name: fleet-controller}, spec: {replicas: 0}}]
expect:
  findings:
    - {runbook: agent-bootstrap-stuck, target: fleet-default/edge-2}
    - {runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller}
  runs:
    - {runbook: agent-bootstrap-stuck, approve: [force-redeploy], outcome: refused, writes: [], says: [Mend the controller]}
