format: 1
title: Nothing is known of the installation but one Cluster
installation: none
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Cluster
      metadata: {name: edge-7, namespace: fleet-default}
      status: {namespace: cluster-fleet-default-edge-7-0a1b2c}
reactions:
  - when: {object: Cluster/edge-7, field: metadata.annotations}
    management:
      objects: [{apiVersion: v1, kind: Namespace, metadata: {name: cluster-fleet-default-edge-7-0a1b2c}, status: {phase: Active}}]
expect:
  findings:
    - {runbook: cluster-namespace-missing, target: fleet-default/edge-7}
    - {runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller}
  runs: [{runbook: cluster-namespace-missing, approve: [nudge-cluster], outcome: resolved}]
