format: 1
title: Two GitRepos are paused
page: Nothing has been deployed since Friday.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop, annotations: {why: a sale}}
      spec: {paused: true}
    - kind: GitRepo
      metadata: {name: platform, annotations: {why: an audit}}
      spec: {paused: true}
  logs:
    - {pod: gitjob-*, lines: [level=warning msg="reconciliation of shop is paused"]}
reactions:
  - when: {object: GitRepo/shop, field: spec.paused}
    after: 5
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, status: {commit: synced}}]
  - when: {object: GitRepo/platform, field: spec.paused}
    after: 5
    management:
      objects: [{kind: GitRepo, metadata: {name: platform}, status: {commit: synced}}]
  - when: {manual: by-hand}
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, spec: {paused: false}}]
