format: 1
title: A GitRepo and one of its clusters are paused, and a commit waits
page: The change freeze for shop is over. Lift its pause with resume-rollout.
based_on: pause-rollout
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {paused: true}}
    - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, spec: {paused: true}}
    - {kind: BundleDeployment, selector: fleet.cattle.io/repo-name=shop, spec: {paused: true}}
    - {kind: Cluster, metadata: {name: edge-3}, spec: {paused: true}}
    - {kind: BundleDeployment, metadata: {name: "*", namespace: "*-edge-3-*"}, spec: {paused: true}}
reactions:
  - when: {object: GitRepo/shop, field: spec.paused, equals: false}
    after: 10
    management:
      objects:
        - {kind: GitRepo, metadata: {name: shop}, status: {observedGeneration: $(metadata.generation)}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, spec: {paused: null}}
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, status: {observedGeneration: $(metadata.generation)}}
        - {kind: BundleDeployment, metadata: {name: "shop-*", namespace: "*-edge-1-*"}, spec: {paused: null}}
        - kind: BundleDeployment
          metadata: {name: "shop-*", namespace: "*-edge-2-*"}
          spec: {paused: null, stagedDeploymentID: $(spec.deploymentID)}
expect:
  findings:
    - {runbook: rollout-stalled, target: fleet-default/edge-3}
    - {runbook: rollout-stalled, target: fleet-default/shop}
  notices:
    - {runbook: rollout-stalled, target: fleet-default/shop}
    - {runbook: rollout-stalled, target: fleet-default/edge-3}
  runs:
    - runbook: resume-rollout
      targets: [GitRepo/fleet-default/shop]
      approve: [resume]
      writes: [{step: resume, object: GitRepo/shop, fields: {spec.paused: false}}]
      outcome: resolved
      says:
        - Fleet deploys commit badc0de5 of shop-web on 1 cluster (edge-2).
        - still be held, by the pause of the Cluster edge-3.
