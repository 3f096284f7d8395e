format: 1
title: A bad commit has reached the first of three clusters
page: Since the last push to shop, its checkout fails on edge-1. Stop the rollout with pause-rollout.
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status: {commit: &bad badc0de5badc0de5badc0de5badc0de5badc0de5, pollingCommit: *bad}
    - kind: Bundle
      selector: fleet.cattle.io/repo-name=shop
      metadata: &labelled {labels: {fleet.cattle.io/commit: *bad}}
    - {kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, metadata: *labelled}
    - {kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-2-*"}, spec: {stagedDeploymentID: "s-newer:1"}}
    - {kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-3-*"}, spec: {stagedDeploymentID: "s-newer:1"}}
    - {kind: Bundle, metadata: {name: shop-web}, spec: {rolloutStrategy: {maxUnavailable: 1}}}
    - &fetched
      apiVersion: v1
      kind: Event
      metadata: {name: shop.1, namespace: fleet-default}
      involvedObject: {kind: GitRepo, namespace: fleet-default, name: shop}
      type: Normal
      reason: GotNewCommit
      message: a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4
      lastTimestamp: now-50m
    - {<<: *fetched, metadata: {name: shop.2, namespace: fleet-default}, message: *bad, lastTimestamp: now-4m}
reactions:
  - when: {object: GitRepo/shop, field: spec.paused, equals: true}
    after: 10
    management:
      objects:
        - {kind: GitRepo, metadata: {name: shop}, status: {observedGeneration: $(metadata.generation)}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, spec: {paused: true}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, status: {observedGeneration: $(metadata.generation)}}
        - {kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, spec: {paused: true}}
  - when: {object: Cluster/edge-2, field: spec.paused, equals: true}
    after: 2
    management:
      objects: [{kind: BundleDeployment, metadata: {name: "*", namespace: "*-edge-2-*"}, spec: {paused: true}}]
expect:
  findings: []
  runs:
    - runbook: pause-rollout
      targets: [GitRepo/fleet-default/shop]
      approve: [pause]
      path: [pause]
      writes: [{step: pause, object: GitRepo/shop, fields: {spec.paused: true}}]
      outcome: resolved
      says:
        - "Clusters that already have commit badc0de5: edge-1."
        - "do not have all of it yet: edge-2, edge-3."
        - stays paused
    - runbook: pause-rollout
      targets: [edge-2]
      approve: [pause]
      writes: [{step: pause, object: Cluster/edge-2}]
      outcome: resolved
      says: ["do not have all of it yet: shop-web.", This holds every Bundle on the cluster]
    - {runbook: pause-rollout, targets: [shop], writes: [], outcome: stopped}
