format: 1
title: The GitRepo goes after the restart, and its Bundles stay
based_on: deletion-stuck
reactions:
  - when: {object: Deployment/gitjob, field: spec.template.metadata.annotations}
    management: {remove: [GitRepo/platform]}
expect:
  findings: [{runbook: deletion-stuck, target: fleet-default/platform}]
  runs:
    - {runbook: deletion-stuck, approve: [restart-controller], outcome: applied-not-resolved, says: [First delete its child objects, no finalizer to remove]}
