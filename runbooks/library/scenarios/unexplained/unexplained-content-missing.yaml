format: 1
title: An agent cannot get a deployment's Content
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {deploymentID: "s-0123abcd:1", stagedDeploymentID: "s-0123abcd:1"}
      status:
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'contents.fleet.cattle.io "s-0123abcd" not found'}
expect:
  findings:
    - {runbook: unexplained, target: cluster-fleet-default-edge-3-23975e30fc75/shop-web, evidence: s-0123abcd}
