format: 1
title: Rancher wants a newer Fleet, and cannot update its chart repository
management:
  objects:
    - {apiVersion: management.cattle.io/v3, kind: Setting, metadata: {name: fleet-version}, value: 107.0.5+up0.13.10}
    - apiVersion: catalog.cattle.io/v1
      kind: ClusterRepo
      metadata: {name: rancher-charts}
      status: {conditions: [{type: Downloaded, status: "False", message: "Could not resolve host: git.example.com"}]}
expect:
  findings:
    - {runbook: fleet-chart-outdated, target: server-version, cause: repository-not-downloaded, evidence: wants Fleet 0.13.10}
