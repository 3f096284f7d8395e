format: 1
title: The only context leads to another cluster, which gets no write
based_on: cluster-agent-wrong-image
contexts: [edge-1]
expect:
  findings: [{runbook: rancher-tunnel-down, target: fleet-default/edge-2}]
  runs:
    - runbook: cluster-agent-wrong-image
      targets: [fleet-default/edge-2]
      set: {image: "rancher/rancher-agent:v2.8.5"}
      approve: [set-image]
      outcome: could-not-tell
      writes: []
      says: [edge-1 is another cluster]
