format: 1
title: On Fleet 0.11 the refusal is in the init container, and -1 has been used before
installation: {fleet: 0.11.4}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {redeployAgentGeneration: -1, kubeConfigSecretNamespace: fleet-default}
      status: {agentDeployedGeneration: -1, agent!: {}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: ClusterRegistrationToken
      metadata: {name: import-token-edge-2, namespace: fleet-default, creationTimestamp: now-13h}
      status: {expires: now-1h}
downstream:
  edge-2:
    remove: [Secret/fleet-agent]
    objects:
      - {apiVersion: v1, kind: Secret, metadata: {name: fleet-agent-bootstrap, namespace: cattle-fleet-system}}
      - kind: Pod
        metadata: {name: fleet-agent-0}
        status:
          phase: Pending
          conditions: [{type: Ready, status: "False"}, {type: Initialized, status: "False"}]
          initContainerStatuses: [{name: fleet-agent-register, ready: false, state: {running: {startedAt: now-1h}}}]
    logs:
      - pod: fleet-agent-0
        container: fleet-agent-register
        lines:
          - >-
            level=error msg="Failed to register agent: registration failed: cannot create
            clusterregistration on management cluster for cluster id 'clientid-edge-2': Unauthorized"
reactions: [{use: agent-redeploy, for: edge-2}]
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2, evidence: fleet-agent-register logs}]
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      outcome: resolved
      says: [has expired but still exists]
      writes: [{step: force-redeploy, object: Cluster/edge-2, fields: {spec.redeployAgentGeneration: 1}}]
