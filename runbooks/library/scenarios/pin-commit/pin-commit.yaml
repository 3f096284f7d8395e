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
expect:
  runs:
    - runbook: pin-commit
      targets: [GitRepo/fleet-default/shop]
      set: {commit: A1B2C3D}
      approve: [pin]
      writes: [{step: pin, object: GitRepo/shop, fields: {spec.revision: a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4}}]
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
