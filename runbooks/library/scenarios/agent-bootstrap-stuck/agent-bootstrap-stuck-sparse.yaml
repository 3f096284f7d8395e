format: 1
title: A Cluster that is seconds old and has no pods can be named, and redeployed
installation: none
management:
  objects:
    - {apiVersion: v1, kind: Namespace, metadata: {name: cluster-fleet-default-edge-7-0a1b2c}, status: {phase: Active}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Cluster
      metadata: {name: edge-7, namespace: fleet-default, creationTimestamp: now-5s}
      spec: {kubeConfigSecret: edge-7-kubeconfig, redeployAgentGeneration: -1}
      status: {namespace: cluster-fleet-default-edge-7-0a1b2c, agentDeployedGeneration: -1}
reactions:
  - when: {object: Cluster/edge-7, field: spec.redeployAgentGeneration}
    management:
      objects: [{kind: Cluster, metadata: {name: edge-7}, status: {agentDeployedGeneration: $value, agent: {lastSeen: now}}}]
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller}]
  runs:
    - {runbook: agent-bootstrap-stuck, targets: [fleet-default/edge-7], approve: [force-redeploy], outcome: resolved}
    - {runbook: agent-leader-election-panic, targets: [fleet-default/edge-7], approve: [force-redeploy], outcome: resolved}
