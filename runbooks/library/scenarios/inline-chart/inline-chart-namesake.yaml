format: 1
title: A values.yaml in another folder takes the chart's own with it
based_on: inline-chart
installation: {fleet: 0.13.4}
management:
  objects:
    - {kind: Bundle, metadata: {name: platform-monitoring}, spec: {helm: {chart: ., valuesFiles: [prod/values.yaml]}}}
expect:
  findings: [{runbook: inline-chart, target: fleet-default/platform-monitoring}]
  runs: [{runbook: inline-chart, manual: [edit-fleet-yaml], outcome: resolved, says: [Rename prod/values.yaml]}]
