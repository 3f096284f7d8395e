format: 1
title: The controller refuses the certificate of a cluster that it imports
installation: {fleet: 0.16.1, rancher: none}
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
            message: 'Get "https://edge-1.example.com:6443/version?timeout=15s": tls: failed to verify certificate: x509: certificate signed by unknown authority'
expect:
  findings: [{runbook: agent-tls-untrusted, target: fleet-default/edge-1, confidence: confirmed, evidence: "edge-1.example.com:6443"}]
  runs:
    - {runbook: agent-tls-untrusted, outcome: stopped, says: [kubeconfig in the Secret edge-1-kubeconfig]}
