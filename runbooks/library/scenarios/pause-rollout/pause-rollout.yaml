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
  # A git job carries the pause, or its end, to the Bundles.
  - when: {object: GitRepo/shop, field: spec.paused}
    after: 10
    management:
      objects:
        - {kind: GitRepo, metadata: {name: shop}, status: {observedGeneration: $(metadata.generation)}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, spec: {paused: $value}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, status: {observedGeneration: $(metadata.generation)}}
  # A BundleDeployment is paused while its Bundle or its Cluster is.
  - when: {object: Bundle/shop-web, field: spec.paused, equals: true}
    management:
      objects: [{kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, spec: {paused: true}}]
  - &bundle-resumed
    when: {object: Bundle/shop-web, field: spec.paused}
    if: &unset [{field: spec.paused, is: unset}]
    for: &edges [edge-1, edge-2, edge-3]
    management:
      objects:
        - kind: BundleDeployment
          metadata: &shops {name: "shop-*", namespace: "*-$for-*"}
          spec: {paused: $(Cluster/$for spec.paused)}
  - {<<: *bundle-resumed, if: &lifted [{field: spec.paused, equals: false}]}
  - when: {object: Cluster/$for, field: spec.paused, equals: true}
    for: *edges
    after: 2
    management:
      objects: [{kind: BundleDeployment, metadata: &all {name: "*", namespace: "*-$for-*"}, spec: {paused: true}}]
  - &cluster-resumed
    when: {object: Cluster/$for, field: spec.paused}
    if: *unset
    for: *edges
    after: 2
    management:
      objects:
        - {kind: BundleDeployment, metadata: *all, spec: {paused: null}}
        - {kind: BundleDeployment, metadata: *shops, spec: {paused: $(Bundle/shop-web spec.paused)}}
  - {<<: *cluster-resumed, if: *lifted}
  # What is staged is deployed when a pause ends, or when it comes and there is no pause.
  - &deployed
    when: {object: "BundleDeployment/*-$for-*/shop-web", field: spec.paused}
    if: *unset
    for: *edges
    after: 3
    management:
      heal: ["BundleDeployment/*-$for-*/shop-*"]
      objects: [{kind: BundleDeployment, metadata: *shops, spec: {stagedDeploymentID: $(spec.deploymentID)}}]
  - {<<: *deployed, if: *lifted}
  - {<<: *deployed, when: &staged {object: "BundleDeployment/*-$for-*/shop-web", field: spec.stagedDeploymentID}}
  - {<<: *deployed, when: *staged, if: *lifted}
  # The pin, and its undo, after which the branch's head returns.
  - when: {object: GitRepo/shop, field: spec.revision, equals: &good a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4}
    if: [{field: spec.branch, is: unset}]
    after: 20
    management:
      heal: [GitRepo/shop]
      objects:
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, metadata: &pinned {labels: {fleet.cattle.io/commit: *good}}}
        - {kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, metadata: *pinned}
        - {kind: BundleDeployment, metadata: {name: shop-web}, spec: {stagedDeploymentID: $(spec.deploymentID)}}
        - {kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-1-*"}, spec: {stagedDeploymentID: "s-older:1"}}
  - &head
    when: {object: GitRepo/shop, field: spec.revision}
    if: [{field: spec.revision, is: unset}]
    after: 20
    management:
      heal: [GitRepo/shop]
      objects:
        - {kind: GitRepo, metadata: {name: shop}, status: {commit: *bad, pollingCommit: *bad}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, metadata: *labelled}
        - {kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, metadata: *labelled}
        - {kind: BundleDeployment, metadata: {name: shop-web}, spec: {stagedDeploymentID: "s-newer:1"}}
  - {<<: *head, if: [{field: spec.revision, equals: *bad}]}
  - when: {object: GitRepo/shop, field: spec.revision}
    if: [{field: spec.revision, matches: "^(?!a1b2c3d4|badc0de5)."}]
    after: 20
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status:
            observedGeneration: $(metadata.generation)
            commit: $value
            gitJobStatus: Failed
            conditions:
              - {type: Stalled, status: "True", lastUpdateTime: now, message: "failed to resolve revision: reference not found"}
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
    - runbook: pin-commit
      targets: [shop]
      set: {commit: a1b2c3d4}
      approve: [pin]
      outcome: resolved
      says: [so it will probably uninstall nothing]
    - {runbook: pause-rollout, targets: [shop], writes: [], outcome: stopped}
