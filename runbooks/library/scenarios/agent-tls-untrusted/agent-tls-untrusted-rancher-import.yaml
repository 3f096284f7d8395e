format: 1
title: The controller refuses the certificate of Rancher's internal address
contexts: []
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1}
      status:
        agent: {lastSeen: now-1h}
        conditions:
          - type: Imported
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              Get "https://10.43.12.7/k8s/clusters/c-m-edge1/version?timeout=15s": tls: failed to verify
              certificate: x509: certificate signed by unknown authority
reactions:
  - {when: {manual: renew-internal-certificate}, after: 120, management: {heal: [Cluster/edge-1]}}
expect:
  findings: [{runbook: agent-tls-untrusted, target: fleet-default/edge-1, evidence: 10.43.12.7}]
  runs:
    - runbook: agent-tls-untrusted
      manual: [renew-internal-certificate]
      outcome: resolved
      path: [check-error, renew-internal-certificate]
      says: [internal-cacerts, tls-rancher-internal-ca, writes the Secret edge-1-kubeconfig again]
