format: 1
title: Two bundles wait behind one that is unready
page: Every bundle of shop is ErrApplied on edge-2.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: platform-monitoring, namespace: "*-edge-2-*"}
      status:
        ready: null
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              deployment.apps monitoring/operator [progressing] Available: 0/2
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: platform-monitoring}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              dependent bundle(s) are not ready: [platform-monitoring]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {dependsOn: [{name: shop-api}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'dependent bundle(s) are not ready: [shop-api]'}
    - kind: Bundle
      metadata: {name: platform-monitoring}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1) [Cluster fleet-default/edge-2]'}
    - kind: Bundle
      metadata: {name: shop-*}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'ErrApplied(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'ErrApplied(2) [Cluster fleet-default/edge-2]'}
reactions:
  - when: {manual: mend-root}
    after: 20
    management:
      heal: [BundleDeployment/*, Bundle/*, GitRepo/*]
expect:
  findings:
    - runbook: dependency-blocked
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      evidence: "waits for platform-monitoring, which is NotReady"
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-2-fa259f31fe95/platform-monitoring}
  runs:
    - runbook: dependency-blocked
      manual: [mend-root]
      writes: []
      outcome: resolved
      says:
        - "Get platform-monitoring ready"
drill:
  symptom: unready
  decision: [fix, escalate]
  because: The other bundles follow as soon as the workload that they wait for is ready. Its owners may have to repair it.
  hints:
    - What do the failing BundleDeployments have in common?
    - Follow spec.dependsOn on that cluster to its end.
