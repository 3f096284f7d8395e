format: 1
title: Rancher has just restarted, and its tunnels are coming back
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge*}
      status: {conditions: [{type: Connected, status: "False", lastUpdateTime: now-20s}]}
expect:
  findings: []
drill:
  symptom: rancher
  decision: wait
  because: All tunnels went down 20 seconds ago, as they do when Rancher restarts, and they come back by themselves. Fleet's agents do not need them.
  hints:
    - "List clusters.management with : and read their conditions."
    - For how long has Connected been false?
