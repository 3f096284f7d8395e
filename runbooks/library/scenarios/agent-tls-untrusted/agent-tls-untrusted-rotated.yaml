format: 1
title: An agent on Fleet 0.5 restarts with the CA from before a rotation
installation: {fleet: 0.5.3}
management:
  objects: [{kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-5h}}}]
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-*
        lines:
          - age: 40s
            text: >-
              level=error msg="Current credential failed, failing back to reregistering: Get
              \"https://rancher.example.com:8443/apis/fleet.cattle.io/v1alpha1/bundledeployments\":
              x509: certificate signed by unknown authority"
          - >-
            level=error msg="Failed to register agent: looking up secret cattle-fleet-system/fleet-agent-bootstrap:
            secrets \"fleet-agent-bootstrap\" not found"
reactions: [{use: agent-redeploy, for: edge-1}]
expect:
  findings: [{runbook: agent-tls-untrusted, target: fleet-default/edge-1, evidence: unknown authority}]
  runs:
    - {runbook: agent-tls-untrusted, approve: [force-redeploy], outcome: resolved, writes: [{step: force-redeploy, object: Cluster/edge-1}]}
