format: 1
title: The chart has its values.yaml, and a template asks for a value that is not in it
based_on: inline-chart
management:
  objects:
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec: {helm: null, resources: [{name: values.yaml, content: "replicas: 1"}]}
expect:
  findings:
    - {runbook: manifest-rejected, target: cluster-fleet-default-edge-1-2733641a2282/platform-monitoring}
    - {runbook: manifest-rejected, target: cluster-fleet-default-edge-2-fa259f31fe95/platform-monitoring}
    - {runbook: manifest-rejected, target: cluster-fleet-default-edge-3-23975e30fc75/platform-monitoring}
  runs: [{runbook: inline-chart, outcome: not-present}]
