format: 1
title: Fleet 0.3.5 in fleet-system, after a move to a new cluster
page: Rancher was moved to a new cluster last night. Nothing has been deployed since.
installation: {fleet: 0.3.5}
management:
  remove: [ClusterRegistration/*]
  objects:
    - apiVersion: resources.cattle.io/v1
      kind: Restore
      metadata: {name: migration, creationTimestamp: now-3h}
    - kind: Cluster
      metadata: {name: edge-*, namespace: fleet-default, creationTimestamp: now-3h}
      status:
        agent: {lastSeen: now-9h}
        conditions: [{type: Ready, status: "False", message: WaitApplied(4), lastUpdateTime: now-3h}]
    - kind: BundleDeployment
      metadata: {name: shop-web}
      status!: {}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, status: "False", message: WaitApplied(3), lastUpdateTime: now-3h}]
downstream:
  edge-1: &running
    logs:
      - pod: fleet-agent-*
        lines: ["Failed to watch *v1alpha1.BundleDeployment: failed to list *v1alpha1.BundleDeployment: Unauthorized"]
  edge-2: *running
  edge-3:
    logs:
      - pod: fleet-agent-*
        lines:
          - 'level=error msg="Current credential failed, failing back to reregistering: Unauthorized"'
          - >-
            level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap:
            secrets \"fleet-agent-bootstrap\" not found"
reactions:
  - use: agent-redeploy
    for: [edge-1, edge-2, edge-3]
    management: {heal: [Cluster/$for, BundleDeployment/cluster-fleet-default-$for-*/shop-web]}
expect:
  findings:
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-1, confidence: confirmed}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-2}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-3}
  runs:
    - runbook: restore-agents-disconnected
      approve: [force-redeploy]
      outcome: resolved
      writes:
        - {step: force-redeploy, object: Cluster/edge-1}
        - {step: force-redeploy, object: Cluster/edge-2}
        - {step: force-redeploy, object: Cluster/edge-3}
    - {runbook: restore-agents-disconnected, targets: [fleet-local/local], outcome: not-present}
drill:
  symptom: late
  decision: fix
  because: A redeploy gives each agent a credential of the new management cluster.
  hints:
    - Compare each Cluster's last check-in with its age.
    - Before you reconnect an agent, check that its BundleDeployments exist.
