format: 1
title: values.yaml is listed for one target, and the others lose it
based_on: inline-chart
management:
  objects:
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        helm: null
        targets!: [{name: west, clusterName: edge-3, helm: {valuesFiles: [values.yaml]}}, {clusterGroup: production}]
expect:
  findings: [{runbook: inline-chart, target: fleet-default/platform-monitoring}]
  runs: [{runbook: inline-chart, outcome: stopped, says: [under targetCustomizations]}]
