format: 1
title: The git job that should carry the pause fails
based_on: pause-rollout
reactions:
  - when: {object: GitRepo/shop, field: spec.paused, equals: true}
    after: 10
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status:
            observedGeneration: $(metadata.generation)
            gitJobStatus: Failed
            conditions:
              - {type: Stalled, status: "True", lastUpdateTime: now, message: "failed to clone repo: context deadline exceeded"}
  - when: {object: Cluster/$for, field: spec.paused, equals: true}
    for: [edge-1, edge-2, edge-3]
    after: 2
    management:
      objects: [{kind: BundleDeployment, metadata: {name: "*", namespace: "*-$for-*"}, spec: {paused: true}}]
expect:
  runs:
    - runbook: pause-rollout
      targets: [GitRepo/fleet-default/shop]
      approve: [pause]
      writes: [{step: pause, object: GitRepo/shop}]
      outcome: applied-not-resolved
      says: ["The git job failed, so the pause has not reached the Bundles", also those of other GitRepos]
    - runbook: pause-rollout
      targets: [GitRepo/fleet-default/shop]
      approve: [pause, pause-clusters]
      path: [pause, pause-clusters]
      writes:
        - {step: pause, object: GitRepo/shop}
        - {step: pause-clusters, object: Cluster/edge-1}
        - {step: pause-clusters, object: Cluster/edge-2}
        - {step: pause-clusters, object: Cluster/edge-3}
      outcome: resolved
