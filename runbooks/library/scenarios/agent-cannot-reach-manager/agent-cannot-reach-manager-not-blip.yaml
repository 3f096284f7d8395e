format: 1
title: A call timed out once, and an import is being retried
based_on: agent-cannot-reach-manager
management:
  heal: [Cluster/edge-1, BundleDeployment/shop-api, Bundle/shop-api, GitRepo/shop]
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        conditions: [{type: Imported, status: "False", lastUpdateTime: now-20s, message: "dial tcp 192.0.2.4:443: i/o timeout"}]
expect: {findings: []}
