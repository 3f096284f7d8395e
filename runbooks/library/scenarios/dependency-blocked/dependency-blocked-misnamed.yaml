format: 1
title: A dependency is named by its folder
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: monitoring}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-5m
            message: >-
              list bundledeployments: no bundles matching labels
              fleet.cattle.io/bundle-name=monitoring,fleet.cattle.io/bundle-namespace=fleet-default in
              namespace fleet-default
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-api}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'dependent bundle(s) are not ready: [shop-api]'}
reactions:
  - when: {manual: correct-dependency}
    after: 20
    management:
      heal: [BundleDeployment/shop-*]
expect:
  findings:
    - runbook: dependency-blocked
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      evidence: "depends on monitoring"
  runs:
    - runbook: dependency-blocked
      manual: [correct-dependency]
      outcome: resolved
      says:
        - "- name: platform-monitoring"
