format: 1
title: An agent on Fleet 0.9.5 is stuck with an expired token
page: edge-2 was switched on after a long weekend, and gets no deployments.
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        agent!: {namespace: ""}
        display: {state: WaitCheckIn}
downstream:
  edge-2:
    remove: [Secret/fleet-agent]
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: fleet-agent-bootstrap, namespace: cattle-fleet-system, creationTimestamp: now-3d}
        stringData: {token: simulated-expired-token}
    logs:
      - pod: fleet-agent-*
        replace: true
        lines:
          - level=warning msg="Cannot find fleet-agent secret, running registration"
          - >-
            level=error msg="Failed to register agent: registration failed: cannot create
            clusterregistration on management cluster for cluster id 'clientid-edge-2': Unauthorized"
reactions:
  - {use: agent-redeploy, for: edge-2}
expect:
  findings:
    - {runbook: agent-bootstrap-stuck, target: fleet-default/edge-2, confidence: confirmed, evidence: Unauthorized}
  unchecked: []
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      outcome: resolved
      path: [check-secrets, check-log, force-redeploy]
      writes:
        - {step: force-redeploy, object: Cluster/edge-2, fields: {spec.redeployAgentGeneration: 1}}
    - {runbook: agent-bootstrap-stuck, outcome: stopped, writes: []}
    - {runbook: agent-bootstrap-stuck, read_only: true, outcome: unresolved, writes: [], says: [computed locally]}
    - {runbook: agent-bootstrap-stuck, targets: [fleet-default/edge-1], outcome: not-present}
drill:
  symptom: late
  decision: fix
  because: A redeploy gives the agent a new token, and you can start one from the Cluster.
  hints:
    - Look at the last check-in of each Cluster.
    - The agent's pod is running. Read the end of its log lines.
