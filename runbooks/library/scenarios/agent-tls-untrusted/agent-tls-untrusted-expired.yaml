format: 1
title: The server's certificate expires under a running agent on Fleet 0.11
installation: {fleet: 0.11.4}
management:
  objects: [{kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-1h}}}]
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-0
        container: fleet-agent-clusterstatus
        age: 14m
        lines:
          - >-
            level=error msg="failed to report cluster status: Patch
            \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/fleet-default/clusters/edge-1/status\":
            tls: failed to verify certificate: x509: certificate has expired or is not yet valid"
expect:
  findings: [{runbook: agent-tls-untrusted, target: fleet-default/edge-1, evidence: has expired}]
  runs:
    - runbook: agent-tls-untrusted
      approve: [force-redeploy]
      manual: [renew-certificate]
      outcome: unresolved
      path: [check-error, check-kind, renew-certificate]
      writes: []
