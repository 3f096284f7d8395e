format: 1
title: A commit names an image tag that does not exist
page: The new version of shop has not started on one cluster.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status:
        ready: null
        nonReadyStatus:
          - {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: storefront, summary: {state: in-progress, transitioning: true}}
        conditions:
          - {type: Ready, status: "False", reason: Error, lastUpdateTime: now-40s, message: "deployment.apps shop/storefront [progressing] Pending termination: 1"}
downstream:
  edge-3:
    objects:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: storefront, namespace: shop}
        spec:
          selector: {matchLabels: {app: storefront}}
          template:
            metadata: {labels: {app: storefront}}
            spec: &pod {containers: [{name: web, image: registry.example.com/shop/storefront:2.1.O}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: storefront-99b67d66d-x7k2p, namespace: shop, labels: {app: storefront}, creationTimestamp: now-40s}
        spec: *pod
        status:
          phase: Pending
          conditions: [{type: Ready, status: "False"}]
          containerStatuses: [{name: web, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]
      - apiVersion: v1
        kind: Event
        metadata: {name: storefront.1, namespace: shop}
        involvedObject: {kind: Pod, name: storefront-99b67d66d-x7k2p, namespace: shop}
        lastTimestamp: now-20s
        type: Warning
        reason: Failed
        message: 'Failed to pull image "registry.example.com/shop/storefront:2.1.O": manifest unknown'
reactions:
  - when: {manual: fix-workload}
    after: 40
    management: {heal: [BundleDeployment/*-edge-3-*/shop-web]}
expect:
  findings:
    - runbook: workload-not-ready
      target: &target cluster-fleet-default-edge-3-23975e30fc75/shop-web
      cause: image-not-found
      evidence: "storefront-99b67d66d-x7k2p cannot pull registry.example.com/shop/storefront:2.1.O"
  runs:
    - {runbook: workload-not-ready, manual: [fix-workload], writes: [], outcome: resolved, says: [manifest unknown]}
drill:
  symptom: unready
  decision: escalate
  because: The workload's owners must push the image, or correct its tag in Git.
  hints:
    - Has Helm applied the bundle? Read the conditions of its BundleDeployment.
    - Look at the pods on that cluster, and at their events.
