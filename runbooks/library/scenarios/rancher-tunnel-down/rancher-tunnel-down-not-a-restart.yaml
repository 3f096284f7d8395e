format: 1
title: Rancher has just restarted, and its tunnels are coming back
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge*}
      status: {conditions: [{type: Connected, status: "False", lastUpdateTime: now-20s}]}
expect:
  findings: []
