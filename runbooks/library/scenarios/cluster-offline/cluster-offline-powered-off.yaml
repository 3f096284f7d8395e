format: 1
title: A cluster is off, and its old errors are still shown
based_on: cluster-offline
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge2}
      status: {conditions: [{type: Connected, status: "False"}]}
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-2d, message: another operation (install/upgrade/rollback) is in progress}
    - kind: BundleDeployment
      metadata: {name: platform-monitoring, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus: [{apiVersion: v1, kind: ConfigMap, namespace: monitoring, name: monitoring, missing: true}]
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-2d, message: configmap.v1 monitoring/monitoring missing}
downstream:
  edge-2: {unreachable: true}
reactions:
  - when: {manual: bring-back}
    after: 120
    management: {heal: [BundleDeployment/*-edge-2-*/*, Cluster/edge-2]}
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2, evidence: The cluster is also disconnected from Rancher}]
  runs:
    - {runbook: cluster-offline, approve: [force-redeploy], manual: [bring-back], outcome: resolved, path: [check-tunnel, bring-back], writes: []}
