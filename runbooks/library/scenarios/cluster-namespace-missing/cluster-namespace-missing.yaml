format: 1
title: One cluster's namespace is deleted, and the next cluster gets no updates
page: A commit to shop reached edge-1 half an hour ago. edge-3 says Ready and still runs the old one.
management:
  remove: [Namespace/cluster-fleet-default-edge-2-*]
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        agent: {lastSeen: now-50m}
        display: {readyBundles: 0/0}
        summary!: {desiredReady: 0, ready: 0}
    - kind: BundleDeployment
      metadata: {name: shop-*, namespace: cluster-fleet-default-edge-3-*, labels: {fleet.cattle.io/commit: 0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f}}
  logs:
    - pod: fleet-controller-*
      lines:
        - >-
          {"level":"error","logger":"bundle","msg":"Reconcile failed to create or update bundledeployment",
          "error":"namespaces \"$(Cluster/edge-2 status.namespace)\" not found"}
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        lines: ['{"level":"error","logger":"clusterstatus","msg":"failed to report cluster status","error":"Unauthorized"}']
reactions:
  - when: {object: Cluster/edge-2, field: metadata.annotations}
    after: 3
    management:
      restore:
        - Namespace/cluster-fleet-default-edge-2-*
        - BundleDeployment/cluster-fleet-default-edge-2-*/*
        - BundleDeployment/cluster-fleet-default-edge-3-*/shop-*
  - use: agent-redeploy
    for: edge-2
    if: [{object: Namespace/cluster-fleet-default-edge-2-*, is: set}]
    management: {heal: [Cluster/edge-2]}
expect:
  findings:
    - {runbook: cluster-namespace-missing, target: fleet-default/edge-2, confidence: confirmed, evidence: "Clusters that it blocks: edge-3"}
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster]
      outcome: applied-not-resolved
      says: ["1 cluster: edge-3", the agent still needs a redeploy, The fix `force-redeploy` was not approved]
      writes: [{step: nudge-cluster, object: Cluster/edge-2}]
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster, force-redeploy]
      outcome: resolved
      path: [who-waits, nudge-cluster, check-agent, force-redeploy]
      writes: [{step: nudge-cluster, object: Cluster/edge-2}, {step: force-redeploy, object: Cluster/edge-2}]
    - {runbook: cluster-namespace-missing, approve: [force-redeploy], outcome: stopped, writes: []}
    - {runbook: cluster-namespace-missing, targets: [fleet-default/edge-3], outcome: not-present}
    - {runbook: cluster-offline, approve: [force-redeploy], outcome: refused, writes: [], says: [missing or being deleted]}
drill:
  symptom: late
  decision: fix
  because: Fleet creates the namespace again when you change an annotation of the Cluster.
  hints:
    - Which clusters have the new commit? Put them in the order of their names.
    - Read the end of the errors in the log of fleet-controller.
