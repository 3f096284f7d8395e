format: 1
title: A GitRepo with a revision takes no deliveries
based_on: webhook-not-triggering
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {revision: v2.4.0}}
