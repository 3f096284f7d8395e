format: 1
title: A HelmOp that Argo CD manages is paused, and a new version waits
installation: {fleet: 0.16.1}
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata:
        name: cache
        namespace: fleet-default
        annotations: {argocd.argoproj.io/tracking-id: "addons:fleet.cattle.io/HelmOp:fleet-default/cache"}
      spec: &paused
        paused: true
        helm: {repo: "https://charts.example.com", chart: cache, version: 2.0.0}
        targets: [{clusterName: edge-1}]
      status:
        version: 2.0.0
        summary: {desiredReady: 1, outOfSync: 1}
        conditions: [{type: Accepted, status: "True", lastUpdateTime: now-1h}]
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Bundle
      metadata: {name: cache, namespace: fleet-default, labels: {fleet.cattle.io/fleet-helm-name: cache}}
      spec: *paused
      status: {observedGeneration: 1, summary: {desiredReady: 1, outOfSync: 1}}
    - like: BundleDeployment/*-edge-1-*/shop-web
      metadata:
        name: cache
        labels:
          fleet.cattle.io/bundle-name: cache
          fleet.cattle.io/fleet-helm-name: cache
          fleet.cattle.io/repo-name: null
          fleet.cattle.io/commit: null
      spec: {paused: true, stagedDeploymentID: "s-newer:1", options: {helm: {version: 1.0.0}}}
reactions:
  - when: {object: HelmOp/cache, field: spec.paused, equals: false}
    after: 2
    management:
      objects:
        - {kind: Bundle, metadata: {name: cache}, spec: {paused: null}}
        - {kind: Bundle, metadata: {name: cache}, status: {observedGeneration: $(metadata.generation)}}
        - kind: BundleDeployment
          metadata: {name: cache}
          spec: {paused: null, stagedDeploymentID: $(spec.deploymentID), options: {helm: {version: 2.0.0}}}
expect:
  findings:
    - {runbook: rollout-stalled, target: fleet-default/cache}
  notices:
    - {runbook: rollout-stalled, target: fleet-default/cache}
  runs:
    - runbook: resume-rollout
      targets: [HelmOp/fleet-default/cache]
      approve: [resume]
      writes: [{step: resume, object: HelmOp/cache}]
      outcome: resolved
      says:
        - Fleet deploys version 2.0.0 of cache on 1 cluster (edge-1).
        - is managed by Argo CD's Application addons
