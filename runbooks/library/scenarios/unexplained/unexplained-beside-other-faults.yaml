format: 1
title: A repository that does not sync does not hide a workload that is down
based_on: git-auth-failed
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        ready: null
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: "deployment.apps shop/web [progressing] Available: 0/2"}
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-3-*"}
      status:
        conditions: [{type: Deployed, status: "False", lastUpdateTime: now-1h, message: "spec.selector: field is immutable"}]
    - kind: Cluster
      metadata: {name: edge-3}
      status:
        conditions: [{type: Processed, status: "False", lastUpdateTime: now-1h, message: the frobnicator is out of order}]
expect:
  findings:
    - {runbook: git-auth-failed, target: fleet-default/shop}
    - {runbook: manifest-rejected, target: cluster-fleet-default-edge-3-23975e30fc75/shop-api}
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}
    - {runbook: unexplained, target: fleet-default/edge-3}
