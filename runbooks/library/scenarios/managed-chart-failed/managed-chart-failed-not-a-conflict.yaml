format: 1
title: Rancher has met a write conflict, and will try again
management:
  objects:
    - apiVersion: management.cattle.io/v3
      kind: ManagedChart
      metadata: {name: dashboards, namespace: fleet-default}
      spec: {repoName: team-charts, chart: dashboards, version: 9.9.9}
      status: {conditions: [{type: Defined, status: "False", message: the object has been modified, lastUpdateTime: now-5s}]}
expect:
  findings: []
