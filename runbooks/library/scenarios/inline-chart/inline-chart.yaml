format: 1
title: A chart lists its own values.yaml, and loses it
page: platform has been in ErrApplied since Rancher was upgraded. Nobody has changed it.
installation: {fleet: 0.12.0}
management:
  objects:
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        helm: {valuesFiles: [values.yaml]}
        resources: [{name: values.yaml, $patch: delete}]
      status: &failing
        conditions:
          - {type: Ready, status: "False", message: "ErrApplied(3) [Cluster fleet-default/edge-1]", lastUpdateTime: now-1h}
    - {kind: GitRepo, metadata: {name: platform}, status: *failing}
    - {kind: Bundle, metadata: {name: platform-monitoring}, status: {resourcesSha256Sum: lost}}
    - kind: BundleDeployment
      metadata: {name: platform-monitoring}
      spec: {deploymentID: "s-lost:1", stagedDeploymentID: "s-lost:1"}
      status:
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              template: monitoring/templates/configmap.yaml:6:20: executing "monitoring/templates/configmap.yaml"
              at <.Values.alerts.level>: nil pointer evaluating interface {}.level
reactions:
  - when: {manual: edit-fleet-yaml}
    after: 45
    management:
      restore: [Bundle/platform-monitoring, BundleDeployment/platform-monitoring]
      heal: [GitRepo/platform]
expect:
  findings: [{runbook: inline-chart, target: fleet-default/platform-monitoring, confidence: confirmed}]
  runs:
    - {runbook: inline-chart, manual: [edit-fleet-yaml], outcome: resolved, says: ["chart: ."], writes: []}
    - {runbook: inline-chart, outcome: stopped}
drill:
  symptom: unready
  decision: escalate
  because: fleet.yaml must name the chart, which takes a commit. The next sync would undo a patch of the Bundle.
  hints:
    - Which value is missing in the template, and where should it come from?
    - List the file names in the Bundle.
