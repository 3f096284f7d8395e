format: 1
title: The pod asks for more memory than any node has
based_on: workload-not-ready
downstream:
  edge-3:
    remove: [Event/storefront.1]
    objects:
      - kind: Pod
        metadata: {name: storefront-*}
        status:
          containerStatuses: []
          conditions:
            - {type: PodScheduled, status: "False", lastTransitionTime: now-2m, message: "0/3 nodes are available: 3 Insufficient memory."}
expect:
  findings:
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-3-23975e30fc75/shop-web, cause: nodes-too-small}
