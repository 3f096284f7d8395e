format: 1
title: A commit was noted, and its job was never made
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f}}
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-1b0e4
        namespace: fleet-default
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: gitrepo-1}]
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet:v0.13.4"}]}}}
      status: {succeeded: 1, conditions: [{type: Complete, status: "True"}]}
reactions:
  - {use: force-sync, for: shop}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, confidence: confirmed, cause: job-creation-not-retried, evidence: No job is running}]
  runs:
    - runbook: gitrepo-not-syncing
      approve: [force-sync]
      outcome: resolved
      writes: [{step: force-sync, object: GitRepo/shop}]
