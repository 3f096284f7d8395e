format: 1
title: No node accepts an agent that registered itself
based_on: fleet-pod-unschedulable
management:
  objects: [{kind: Cluster, metadata: {name: edge-3}, spec: {kubeConfigSecret: null}}]
reactions:
  - when: {manual: add-toleration-twice}
    after: 70
    management: {heal: [Cluster/edge-3, BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
    downstream:
      edge-3: {restore: [Pod/fleet-agent-*]}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/edge-3}]
  runs:
    - runbook: fleet-pod-unschedulable
      manual: [add-toleration-twice]
      outcome: resolved
      says: [spec.agentTolerations of the Cluster, edit deployment/fleet-agent, '- {key: "dedicated", operator: Exists}']
