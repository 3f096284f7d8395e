format: 1
title: A ManagedChart names a version that its repository does not have
page: The new dashboards were not installed, and Continuous Delivery shows no error.
management:
  objects:
    - apiVersion: management.cattle.io/v3
      kind: ManagedChart
      metadata: {name: dashboards, namespace: fleet-default}
      spec: {repoName: team-charts, chart: dashboards, version: 9.9.9}
      status: {conditions: [{type: Defined, status: "False", message: no chart version found for dashboards-9.9.9, lastUpdateTime: now-1h}]}
reactions:
  - when: {manual: correct-chart}
    after: 10
    management:
      objects:
        - kind: ManagedChart
          metadata: {name: dashboards}
          spec: {version: 1.0.0}
          status: {conditions: [{type: Defined, status: "True", message: null}]}
        - apiVersion: fleet.cattle.io/v1alpha1
          kind: Bundle
          metadata:
            name: mcc-dashboards
            namespace: fleet-default
            annotations:
              objectset.rio.cattle.io/owner-gvk: management.cattle.io/v3, Kind=ManagedChart
              objectset.rio.cattle.io/owner-name: dashboards
          spec: {targets: []}
          status: {observedGeneration: 1}
expect:
  findings: [{runbook: managed-chart-failed, target: fleet-default/dashboards, cause: version-missing, evidence: deploys nothing}]
  runs: [{runbook: managed-chart-failed, manual: [correct-chart], outcome: resolved, writes: []}]
drill:
  symptom: missing
  decision: [fix, escalate]
  because: You can correct the version, once the chart's owners have said which one they want.
  hints:
    - Is there a Bundle for the dashboards?
    - Rancher makes that Bundle from another object. What does its status say?
