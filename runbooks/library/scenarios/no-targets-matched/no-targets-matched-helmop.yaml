format: 1
title: Of two HelmOps, one names a cluster that does not exist
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default}
      spec: &nowhere
        helm: {repo: "https://charts.example.com", chart: cache, version: 1.0.0}
        targets: [{clusterName: edge-9}]
      status: &idle
        summary: {}
        conditions: [{type: Ready, status: "True", lastUpdateTime: now-1h}]
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Bundle
      metadata: {name: cache, namespace: fleet-default, labels: {fleet.cattle.io/fleet-helm-name: cache}}
      spec: *nowhere
      status: *idle
    - like: HelmOp/cache
      metadata: {name: queue}
      spec: {targets: [{clusterName: edge-1}]}
      status: {summary: {desiredReady: 1, ready: 1}}
expect:
  findings:
    - {runbook: no-targets-matched, target: fleet-default/cache, evidence: edge-9}
