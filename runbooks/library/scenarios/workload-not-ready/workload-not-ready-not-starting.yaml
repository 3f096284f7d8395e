format: 1
title: The new pod is still pulling its image
based_on: workload-not-ready
downstream:
  edge-3:
    remove: [Event/storefront.1]
    objects:
      - kind: Pod
        metadata: {name: storefront-*}
        status: {containerStatuses: [{name: web, state: {waiting: {reason: ContainerCreating}}}]}
expect:
  findings: []
