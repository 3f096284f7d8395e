format: 1
title: The certificate changed after the last check-in, and none has been missed yet
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        lines:
          - >-
            {"level":"error","logger":"clusterstatus","msg":"failed to report cluster status","error":"Patch
            \"https://rancher.example.com:8443/apis/fleet.cattle.io/v1alpha1\": x509: certificate has expired or is not yet valid"}
expect:
  findings: []
  runs:
    - {runbook: agent-tls-untrusted, targets: [fleet-default/edge-2], outcome: could-not-tell, says: ["Give rancher.example.com:8443 a certificate"]}
    - {runbook: agent-tls-untrusted, targets: [fleet-default/edge-1], outcome: not-present}
