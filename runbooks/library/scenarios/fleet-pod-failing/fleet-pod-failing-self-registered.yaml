format: 1
title: An agent that registered itself is OOMKilled
based_on: fleet-pod-failing
management:
  objects: [{kind: Cluster, metadata: {name: edge-2}, spec: {kubeConfigSecret: null}}]
reactions:
  - when: {manual: give-agent-memory}
    after: 70
    management: {heal: [Cluster/edge-2, BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
    downstream:
      edge-2: {restore: [Pod/fleet-agent-*]}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-2}]
  runs:
    - runbook: fleet-pod-failing
      manual: [give-agent-memory]
      outcome: resolved
      says: [patch clusters.fleet.cattle.io edge-2, "memory: 256Mi", set resources deployment/fleet-agent --limits memory=256Mi]
