format: 1
title: The shard has its controller
management:
  objects:
    - like: Deployment/fleet-controller
      metadata: {name: fleet-controller-shard-green}
      spec: {template: {metadata: {labels: {fleet.cattle.io/shard-id: green, fleet.cattle.io/shard-default: null}}}}
    - {kind: GitRepo, metadata: {name: platform, labels: {fleet.cattle.io/shard-ref: green}}}
