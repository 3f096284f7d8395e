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
drill:
  symptom: missing
  decision: wait
  because: The new pod is in ContainerCreating, and has no warning event. A pod that cannot get its image shows ErrImagePull or ImagePullBackOff.
  hints:
    - Look at the pods behind the delivery that is not ready.
    - What state is the pod's container in, and does the pod have events?
