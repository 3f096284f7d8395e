format: 1
title: Fleet 0.9 ignores the label
installation: {fleet: 0.9.5}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop, labels: {fleet.cattle.io/shard-ref: blue}}}
