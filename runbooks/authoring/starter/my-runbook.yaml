# A working example. Put your incident into its scenario first, then change this file until
# `fleetmedic lint` and `fleetmedic test` pass again.
format: 1
id: my-runbook
title: A Deployment was paused and forgotten
summary: A paused Deployment accepts changes but does not roll them out.
symptoms: [Deployment is paused]
look_alikes:
  - {sign: It was paused a moment ago. Someone is still working on it.}
cure: Alert on Deployments that stay paused.
target: deployments.apps

detect:
  # This keeps the example away from your real Deployments.
  labels: example=my-runbook
  where:
    - {field: spec.paused, is: set}
    - {condition: Progressing, status: Unknown, older_than: 30m}
  evidence: "{{ target | path }} has been paused for more than 30 minutes."

probes:
  pods:
    list: pods
    namespace: "{{ target.metadata.namespace }}"
    labels: app={{ target.metadata.name }}

steps:
  - id: check-pods
    title: Is the old version still serving?
    probe:
      that: [{some: pods, where: [{condition: Ready, status: true}]}]
      present: {say: "Yes: {{ pods | listing }}."}
      absent: {say: "No pod is ready, so the pause is not the only fault.", end: unresolved}

  - id: unpause
    title: Resume the rollout
    explain: Ask whoever paused it before you continue.
    fix:
      patch: {spec: {paused: false}}
      risk: medium
      disrupts: Every change made since the pause is rolled out.
    verify:
      within: 2m
      stages:
        # Look for something that the fix itself did not write.
        - see: The rollout has resumed
          that: [{condition: Progressing, status: true}]
