format: 1
title: A git job waits for memory while its GitRepo looks healthy
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {commit: 9c8b7a6f9c8b7a6f9c8b7a6f9c8b7a6f9c8b7a6f}}
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-4f2a1
        namespace: fleet-default
        creationTimestamp: now-1h
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: simulated}]
      status: {active: 1, startTime: now-1h}
    - apiVersion: v1
      kind: Pod
      metadata: {name: shop-4f2a1-x7k2p, namespace: fleet-default, creationTimestamp: now-1h, labels: {job-name: shop-4f2a1}}
      spec: {containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}
      status:
        phase: Pending
        conditions: [{type: PodScheduled, status: "False", message: "0/3 nodes are available: 3 Insufficient memory."}]
reactions:
  - when: {manual: make-room}
    after: 45
    management:
      remove: [Job/shop-4f2a1, Pod/shop-4f2a1-*]
      objects:
        - kind: Bundle
          selector: fleet.cattle.io/repo-name=shop
          metadata: {labels: {fleet.cattle.io/commit: $(GitRepo/shop status.commit)}}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/shop, evidence: Insufficient memory}]
  runs:
    - {runbook: fleet-pod-unschedulable, manual: [make-room], outcome: resolved, path: [check-pods, check-taints, make-room]}
