format: 1
title: cattle-cluster-agent has the right image, and cannot resolve Rancher
downstream:
  edge-2:
    objects:
      - {kind: Pod, metadata: {name: cattle-cluster-agent-*}, status: {conditions: [{type: Ready, status: "False"}]}}
    logs:
      - pod: cattle-cluster-agent-*
        lines: ["ERROR: https://rancher.example.com/ping is not accessible (Could not resolve host)"]
expect:
  findings: []
  runs: [{runbook: cluster-agent-wrong-image, targets: [fleet-default/edge-2], outcome: not-present}]
