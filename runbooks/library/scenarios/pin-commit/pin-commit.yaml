format: 1
title: A bad commit must be rolled back, and nobody can push
page: Since the last push to shop, its checkout fails on edge-1. Roll it back with pin-commit.
based_on: pause-rollout
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        resources!:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, createdAt: now-2d}
          - {apiVersion: v1, kind: PersistentVolumeClaim, namespace: shop, name: carts, createdAt: now-3m}
reactions:
  - when: {object: GitRepo/shop, field: spec.revision, equals: &good a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4}
    if: [{field: spec.branch, is: unset}]
    after: 20
    management:
      restore: [Bundle/shop-*, BundleDeployment/shop-*]
      heal: [GitRepo/shop, Bundle/shop-*]
  - when: {object: GitRepo/shop, field: spec.revision}
    if: [{field: spec.revision, matches: "^(?!a1b2c3d4)."}]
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
  runs:
    - runbook: pin-commit
      targets: [GitRepo/fleet-default/shop]
      set: {commit: A1B2C3D}
      approve: [pin]
      writes: [{step: pin, object: GitRepo/shop, fields: {spec.revision: *good}}]
      outcome: resolved
      says:
        - "uninstall what came after this commit, with any data in it: PersistentVolumeClaim shop/carts."
        - to go back to the head of the branch main
    - runbook: pin-commit
      targets: [shop]
      set: {commit: 0123abcd0123abcd0123abcd0123abcd0123abcd}
      approve: [pin]
      outcome: applied-not-resolved
      says: [Cannot tell what it would uninstall, Check that the repository has the commit]
    - runbook: pin-commit
      targets: [shop]
      set: {commit: 0123abc}
      approve: [pin]
      writes: []
      outcome: stopped
      says: [git rev-parse 0123abc]
