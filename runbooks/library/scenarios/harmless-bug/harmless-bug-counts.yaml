format: 1
title: An old Fleet lists resources twice, and gives two clusters wrong counts
installation: {fleet: 0.10.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        resources!:
          - &web {apiVersion: apps/v1, kind: Deployment, type: apps.deployment, id: shop/web, namespace: shop, name: web, state: Ready}
          - *web
    - {kind: Cluster, metadata: {name: edge-1}, status: {summary: {desiredReady: 4, ready: 3, notReady: 1}}}
    - {kind: Cluster, metadata: {name: edge-2}, status: {resourceCounts: {desiredReady: 9, ready: 7, notReady: 1, modified: 1}}}
expect:
  notices:
    - {runbook: harmless-bug, target: fleet-default/shop, cause: resources-listed-repeatedly}
    - {runbook: harmless-bug, target: fleet-default/edge-1, cause: cluster-state-behind}
    - {runbook: harmless-bug, target: fleet-default/edge-2, cause: counts-of-other-clusters}
