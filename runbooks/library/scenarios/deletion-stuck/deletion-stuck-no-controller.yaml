format: 1
title: Git syncing was switched off before a GitRepo was deleted
based_on: deletion-stuck
management:
  remove: [Deployment/gitjob, Pod/gitjob-*]
  objects:
    - {kind: GitRepo, metadata: {name: platform, finalizers: [fleet.cattle.io/gitrepo-finalizer, backup.example.com/hold]}}
reactions: []
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/gitjob}]
  runs:
    - runbook: deletion-stuck
      approve: [restart-controller]
      outcome: stopped
      writes: []
      says: ['"op": "replace", "path": "/metadata/finalizers", "value": ["backup.example.com/hold"]']
