format: 1
title: A HelmOp has both an OCI URL and a chart
page: The new HelmOp cache was applied an hour ago, and no cluster has it.
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default}
      spec: {helm: {repo: "oci://registry.example.com/charts", chart: cache, version: 1.0.0}}
      status:
        conditions:
          - {type: Accepted, status: "False", lastUpdateTime: now-1h, message: "helm options invalid: OCI repository with a non-empty chart field"}
reactions:
  - when: {manual: correct-helmop}
    after: 10
    management:
      objects:
        - kind: HelmOp
          metadata: {name: cache}
          spec: {helm: {repo: "oci://registry.example.com/charts/cache", chart: null}}
          status: {conditions: [{type: Accepted, status: "True", message: null, lastUpdateTime: now}]}
expect:
  findings: [{runbook: helmop-not-accepted, target: fleet-default/cache, confidence: confirmed}]
  runs:
    - {runbook: helmop-not-accepted, manual: [correct-helmop], outcome: resolved, says: [remove spec.helm.chart], writes: []}
drill:
  symptom: missing
  decision: [fix, escalate]
  because: You can correct the HelmOp, but its owners must also correct it where it is defined.
  hints:
    - The HelmOp has no Bundle, so look at its own conditions.
    - Compare spec.helm.repo with spec.helm.chart.
