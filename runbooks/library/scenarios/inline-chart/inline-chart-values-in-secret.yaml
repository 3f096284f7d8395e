format: 1
title: The Bundle no longer shows valuesFiles, and Helm 4 words the error
based_on: inline-chart
installation: {fleet: 0.16.1}
management:
  objects:
    - {kind: Bundle, metadata: {name: platform-monitoring}, spec: {helm: {valuesFiles: null}, valuesHash: 0f0f0f0f}}
    - kind: BundleDeployment
      metadata: {name: platform-monitoring}
      status:
        conditions:
          - type: Deployed
            message: |-
              monitoring/templates/configmap.yaml:6:20
                executing "monitoring/templates/configmap.yaml" at <.Values.alerts.level>:
                  nil pointer evaluating interface {}.level
reactions: []
expect:
  findings: [{runbook: inline-chart, target: fleet-default/platform-monitoring, confidence: likely}]
  runs: [{runbook: inline-chart, manual: [edit-fleet-yaml], outcome: unresolved}]
