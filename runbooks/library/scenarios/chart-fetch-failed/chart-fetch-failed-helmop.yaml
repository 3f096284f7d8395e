format: 1
title: A HelmOp asks for a version that does not exist
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default}
      spec: {helm: {repo: "https://charts.example.com", chart: cache, version: 9.9.9}}
      status:
        conditions:
          - {type: Accepted, status: "False", lastUpdateTime: now-1h, message: "could not get a chart version: no chart version found for cache-9.9.9"}
reactions:
  - when: {manual: mend-chart}
    after: 10
    management:
      objects:
        - kind: HelmOp
          metadata: {name: cache}
          status: {conditions: [{type: Accepted, status: "True", message: null, lastUpdateTime: now}]}
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/cache}]
  runs:
    - {runbook: chart-fetch-failed, manual: [mend-chart], outcome: resolved, says: [no version that fits cache-9.9.9, one that charts.example.com has]}
