format: 1
title: The cluster's window has opened
based_on: rollout-stalled-schedule
management:
  heal: [Bundle/shop-web, GitRepo/shop]
  objects:
    - {kind: Cluster, metadata: {name: edge-2}, status: {activeSchedule: true}}
    - {kind: BundleDeployment, metadata: {name: shop-web, namespace: "*-edge-2-*"}, spec: {offSchedule: null}}
expect:
  findings: []
