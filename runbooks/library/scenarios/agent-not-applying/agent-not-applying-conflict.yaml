format: 1
title: Every condition is true, and Helm refuses a field that kubectl owns
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-45s, message: WaitApplied(1)}]
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        lines:
          - age: 40s
            text: &line >-
              {"level":"error","msg":"Reconciler error","BundleDeployment":{"name":"shop-web","namespace":"$(Cluster/edge-2 status.namespace)"},"error":"failed
              deploying bundle: conflict occurred while applying object shop/storefront apps/v1, Kind=Deployment: Apply failed with 1
              conflict: conflict with \"kubectl-set\" using apps/v1: .spec.replicas"}
          - {age: 30s, text: *line}
          - {age: 20s, text: *line}
          - {age: 10s, text: *line}
reactions:
  - when: {manual: fix-cause}
    after: 20
    management: {heal: [BundleDeployment/*-edge-2-*/shop-web, Bundle/shop-web]}
expect:
  findings:
    - {runbook: agent-not-applying, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, cause: field-still-owned}
  runs:
    - runbook: agent-not-applying
      manual: [fix-cause]
      writes: []
      outcome: resolved
      says: [kubectl-set owns .spec.replicas of the Deployment storefront, patch deployment storefront]
