format: 1
title: Every tunnel went down after the last check-ins
contexts: []
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge*}
      status: {conditions: [{type: Connected, status: "False", lastUpdateTime: now-90s}]}
expect:
  findings:
    - {runbook: rancher-tunnel-down, target: fleet-default/edge-1, confidence: likely, cause: all-tunnels, evidence: may be off}
    - {runbook: rancher-tunnel-down, target: fleet-default/edge-2}
    - {runbook: rancher-tunnel-down, target: fleet-default/edge-3}
