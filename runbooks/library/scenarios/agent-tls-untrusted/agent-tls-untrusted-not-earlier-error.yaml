format: 1
title: The certificate was fixed, and the token has expired meanwhile
based_on: agent-tls-untrusted
downstream:
  edge-3:
    logs:
      - pod: fleet-agent-*
        age: 5s
        lines: ['level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster: Unauthorized"']
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-3}]
