format: 1
id: claim-pending
title: A volume claim on a downstream cluster stays Pending
summary: The claim names no StorageClass, and the cluster has no default one.
owner: Storage team
tags: [storage]
target: clusters.fleet.cattle.io

probes:
  unbound:
    list: persistentvolumeclaims
    side: downstream
    where: [{field: status.phase, equals: Pending}]
  claims:
    value: unbound
    where: [{field: spec.storageClassName, is: absent}, {age: "> 10m"}]
  classes: {list: storageclasses.storage.k8s.io, side: downstream}

detect:
  where: [{condition: Ready, status: false, matches: PersistentVolumeClaim}]
  confirm: [{some: claims}]
  confirm_suffices: true
  evidence: "{{ target | path }} has a volume claim that is not bound."
  confirmed: "Pending without a StorageClass: {{ claims | listing }}."

inputs:
  storage_class:
    ask: Which StorageClass should the claims get?
    choices: classes | field("metadata.name")

steps:
  - id: choose-class
    ask: storage_class
  - id: set-class
    fix:
      object: claims
      patch: {spec: {storageClassName: "{{ inputs.storage_class }}"}}
      risk: medium
      no_undo: The class of a claim can only be set once.
    verify:
      stages:
        - see: The claims are bound
          that: [{none: unbound}]
