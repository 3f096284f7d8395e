format: 1
title: An autoscaler keeps changing a Deployment
page: shop has not been Ready for an hour, although the site works.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: apps/v1
            kind: Deployment
            namespace: shop
            name: web
            patch: '{"metadata":{"annotations":{"example.com/scaled-by":null}},"spec":{"replicas":2}}'
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              deployment.apps shop/web modified {"spec":{"replicas":2}}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'Modified(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'Modified(1) [Cluster fleet-default/edge-2]'}
downstream:
  edge-2:
    objects:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop, annotations: {example.com/scaled-by: keda}}
        spec: {replicas: 5, selector: {matchLabels: {app: web}}}
        status: {replicas: 5, readyReplicas: 5, availableReplicas: 5}
reactions:
  - when: {manual: ignore-fields}
    after: 20
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]
  - {use: force-sync, for: shop}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "differs at /metadata/annotations/example.com~1scaled-by, /spec/replicas"
  runs:
    - runbook: bundle-modified-drift
      manual: [ignore-fields]
      writes: []
      outcome: resolved
      says:
        - "comparePatches:"
        - "kind: Deployment"
        - "- /spec/replicas"
    - runbook: bundle-modified-drift
      approve: [force-sync]
      outcome: applied-not-resolved
drill:
  symptom: unready
  decision: escalate
  because: Fleet must be told in fleet.yaml to ignore that field, which takes a commit.
  hints:
    - Which state is the BundleDeployment in, and on which cluster?
    - Read status.modifiedStatus. Who would change that field?
