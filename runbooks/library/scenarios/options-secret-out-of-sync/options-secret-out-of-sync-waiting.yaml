format: 1
title: A newer Fleet waits for a Secret that it never writes again
installation: {fleet: 0.16.1}
management:
  objects:
    - {kind: BundleDeployment, metadata: {name: shop-web}, spec: {valuesHash: 7d793037}}
    - {kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-1-*"}, spec: {valuesHash: 9e107d9d}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {waitingForValues: true}
      status:
        appliedDeploymentID: "s-earlier:1"
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {valuesHash: 5d41402a}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'WaitApplied(1) [Cluster fleet-default/edge-2]'}
    - apiVersion: v1
      kind: Secret
      type: fleet.cattle.io/bundle-values/v1alpha1
      metadata: {name: shop-web, namespace: fleet-default}
reactions:
  - when: {manual: restore-secret}
    after: 20
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web]
      objects: [{kind: BundleDeployment, metadata: {name: shop-web}, spec: {waitingForValues: null}}]
expect:
  findings:
    - runbook: options-secret-out-of-sync
      target: fleet-default/shop-web
      evidence: "1 BundleDeployment waits"
  runs:
    - runbook: options-secret-out-of-sync
      manual: [restore-secret]
      outcome: resolved
      path: [restore-secret]
      says: [-n cluster-fleet-default-edge-3-23975e30fc75 get secret shop-web]
