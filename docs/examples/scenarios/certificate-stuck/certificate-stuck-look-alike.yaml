format: 1
title: The Issuer exists, so the Certificate waits for another reason
based_on: certificate-stuck
management:
  objects:
    - apiVersion: cert-manager.io/v1
      kind: Issuer
      metadata: {name: letsencrypt, namespace: store}
expect:
  findings: []
  runs:
    - {runbook: certificate-stuck, approve: [use-cluster-issuer], writes: [], outcome: not-present}
