format: 1
title: A commit follows a hotfix with kubectl, and waits behind it with every condition true
based_on: bundle-modified-drift-helm-4
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
reactions:
  - when: {on: edge-2, object: ConfigMap/web, field: metadata.managedFields}
    after: 20
    management: {heal: [BundleDeployment/shop-web]}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      confidence: confirmed
      evidence: A new deployment is waiting
  runs:
    - runbook: bundle-modified-drift
      approve: [release-fields, force-sync]
      outcome: resolved
      says: ["Disrupts: A deployment is waiting"]
      writes: [{step: release-fields, object: ConfigMap/web}]
