format: 1
title: The latest attempt ends in a certificate error
based_on: agent-bootstrap-stuck
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        age: 5s
        lines:
          - >-
            level=error msg="Failed to register agent: registration failed: cannot create clusterregistration
            on management cluster: Post \"https://rancher.example.com/apis\": x509: certificate signed by unknown authority"
expect:
  findings: [{runbook: agent-tls-untrusted, target: fleet-default/edge-2}]
  runs: [{runbook: agent-bootstrap-stuck, outcome: not-present}]
