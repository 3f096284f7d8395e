# Raising a counter is not idempotent, so a write that is made twice shows in the object.
format: 1
id: sync
title: A paused GitRepo needs a sync
summary: Stands for any fix on the management cluster.
target: gitrepos.fleet.cattle.io

probes:
  guard: {get: configmaps, namespace: fleet-default, name: guard}
  objection: {get: configmaps, namespace: fleet-default, name: objection}

detect:
  where: [{field: spec.paused, is: set}, {field: status.observedGeneration, not_equals: 2}]
  evidence: "{{ target | path }} is paused."

steps:
  - id: sync
    guards:
      - {checks: the guard is there, that: [{some: guard}], otherwise: The guard is gone.}
    remember: {observed: target.status.observedGeneration | default(0)}
    fix:
      patch: {spec: {forceSyncGeneration: "{{ target.spec.forceSyncGeneration | default(0) + 1 }}"}}
      risk: low
    verify:
      within: 2s
      stages:
        - {see: It has synced, that: [{field: status.observedGeneration, differs_from: before.observed}]}
        - {see: Nothing objects, that: [{none: objection}]}
    otherwise: escalate
    then: end
  - id: escalate
    fix: {patch: {spec: {paused: false}}, risk: low}
    verify:
      within: 2s
      stages: [{see: It is not paused, that: [{field: spec.paused, is: unset}]}]
