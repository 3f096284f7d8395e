format: 1
title: A workload has been unready for an hour
page: shop-web is not ready on edge-3.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status:
        ready: null
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: "deployment.apps shop/web [progressing] Available: 0/2"}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "NotReady(1) [Cluster fleet-default/edge-3]"}]
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "NotReady(1) [Cluster fleet-default/edge-3]"}]
expect:
  findings:
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-3-23975e30fc75/shop-web, evidence: "Available: 0/2"}
  runs:
    - {runbook: unexplained, outcome: stopped, says: [describe bundledeployments.fleet.cattle.io shop-web]}
