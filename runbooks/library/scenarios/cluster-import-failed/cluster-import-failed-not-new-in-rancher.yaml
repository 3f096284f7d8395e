format: 1
title: Rancher has created the Cluster, and not yet its Secret
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2, creationTimestamp: now-20s}
      status:
        conditions: [{type: Imported, status: "False", lastUpdateTime: now-10s, message: secrets "edge-2-kubeconfig" not found}]
expect:
  findings: []
