format: 1
title: A Certificate names a ClusterIssuer as if it were an Issuer
page: The new site has had no TLS certificate for an hour.
installation: none
management:
  objects:
    - apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: letsencrypt}
      status:
        conditions: [{type: Ready, status: "True"}]
    - apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: www, namespace: store}
      spec:
        secretName: www-tls
        issuerRef: {name: letsencrypt, kind: Issuer, group: cert-manager.io}
      status:
        conditions:
          - {type: Ready, status: "False", reason: DoesNotExist, lastTransitionTime: now-1h}
reactions:
  - when: {object: Certificate/www, field: spec.issuerRef.kind, equals: ClusterIssuer}
    after: 40
    management:
      objects:
        - kind: Certificate
          metadata: {name: www}
          status:
            conditions: [{type: Ready, status: "True", reason: Ready, lastTransitionTime: now}]
expect:
  findings:
    - {runbook: certificate-stuck, target: store/www, cause: kind-missing, evidence: no Issuer letsencrypt}
  runs:
    - runbook: certificate-stuck
      approve: [use-cluster-issuer]
      path: [find-issuer, use-cluster-issuer]
      writes:
        - step: use-cluster-issuer
          object: Certificate/www
          fields: {spec.issuerRef.kind: ClusterIssuer}
      outcome: resolved
