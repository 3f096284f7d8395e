format: 1
title: Another controller holds a BundleDeployment, and its parents wait
based_on: deletion-stuck
installation: {fleet: 0.16.1}
management:
  remove: [BundleDeployment/*-edge-2-*/platform-*, BundleDeployment/*-edge-3-*/platform-*]
  objects:
    - {kind: Bundle, metadata: {name: platform-monitoring, deletionTimestamp: now-2h}}
    - {kind: BundleDeployment, metadata: {name: platform-monitoring, deletionTimestamp: now-2h, finalizers: [backup.example.com/hold]}}
reactions:
  - {when: {manual: ask-owner}, after: 10, management: {remove: [GitRepo/platform, Bundle/platform-*, BundleDeployment/platform-*]}}
expect:
  findings:
    - {runbook: deletion-stuck, target: cluster-fleet-default-edge-1-2733641a2282/platform-monitoring, evidence: backup.example.com/hold}
  runs:
    - {runbook: deletion-stuck, approve: [restart-controller], manual: [ask-owner], outcome: resolved, writes: []}
