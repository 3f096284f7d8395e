format: 1
title: The Certificate belongs to an Ingress, which would undo the fix
based_on: certificate-stuck
management:
  objects:
    - kind: Certificate
      metadata:
        name: www
        ownerReferences: [{apiVersion: networking.k8s.io/v1, kind: Ingress, name: www, uid: "1"}]
expect:
  findings:
    - {runbook: certificate-stuck, target: store/www}
  runs:
    - runbook: certificate-stuck
      approve: [use-cluster-issuer]
      writes: []
      outcome: refused
      says: [cert-manager.io/cluster-issuer]
