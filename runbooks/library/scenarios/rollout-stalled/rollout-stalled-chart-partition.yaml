format: 1
title: A failed partition keeps a downloaded chart from a cluster that has nothing yet
based_on: rollout-stalled-partition
management:
  remove: [BundleDeployment/*-edge-3-*/shop-web]
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web}
      spec: {helmChartOptions: {helmOpSecretName: chart-login}}
    - kind: Bundle
      metadata: {name: shop-web}
      status: {summary!: {desiredReady: 3, ready: 1, notReady: 1, pending: 1}}
expect:
  findings:
    - {runbook: rollout-stalled, target: fleet-default/shop-web}
    - {runbook: workload-not-ready, target: cluster-fleet-default-edge-1-2733641a2282/shop-web}
