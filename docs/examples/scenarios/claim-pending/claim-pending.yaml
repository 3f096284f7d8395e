format: 1
title: A claim on edge-1 has no StorageClass
page: The database on edge-1 has not started.
downstream:
  edge-1:
    objects:
      - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: longhorn}}
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, namespace: db}
        status: {phase: Pending}
reactions:
  - when: {on: edge-1, object: PersistentVolumeClaim/data, field: spec.storageClassName, equals: longhorn}
    after: 10
    downstream:
      edge-1:
        objects: [{kind: PersistentVolumeClaim, metadata: {name: data}, status: {phase: Bound}}]
expect:
  findings: [{runbook: claim-pending, target: fleet-default/edge-1, confidence: confirmed}]
  runs:
    - {runbook: claim-pending, set: {storage_class: longhorn}, approve: [set-class], outcome: resolved}
