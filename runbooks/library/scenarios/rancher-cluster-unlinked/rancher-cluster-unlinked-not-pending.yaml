format: 1
title: One cluster is not active yet, and another is left to an outside tool
management:
  objects:
    - like: Cluster.management.cattle.io/c-m-edge3
      metadata: {name: c-m-edge4}
      spec: {displayName: edge-4}
      status: {conditions: [{type: Ready, status: "False"}, {type: Connected, status: "False"}]}
    - like: Cluster.management.cattle.io/c-m-edge3
      metadata: {name: c-m-edge5, annotations: {provisioning.cattle.io/externally-managed: "true"}}
      spec: {displayName: edge-5, fleetWorkspaceName: ""}
expect:
  findings: []
