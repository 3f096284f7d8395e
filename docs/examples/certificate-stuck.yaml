format: 1
id: certificate-stuck
title: A Certificate waits for an Issuer that does not exist
summary: >-
  cert-manager looks for an Issuer in the Certificate's own namespace unless it is told to use a
  ClusterIssuer. If there is none, the Certificate is never issued.
look_alikes:
  - {sign: The Issuer exists. Then look at the CertificateRequest and its Order.}
cure: Correct issuerRef in the manifest that the Certificate comes from.
target: certificates.cert-manager.io

cases:
  - id: kind-missing
    when: [{some: cluster_issuer}]
    cause: There is a ClusterIssuer of that name, but spec.issuerRef.kind does not say so.
    do: Set spec.issuerRef.kind to ClusterIssuer.
  - id: no-issuer
    matches: 'Referenced "Issuer" not found'
    example: 'Referenced "Issuer" not found: issuer.cert-manager.io "letsencrypt" not found'
    cause: The Certificate names an Issuer that does not exist.
    do: Create the Issuer, or correct its name.

probes:
  issuer:
    get: issuers.cert-manager.io
    namespace: "{{ target.metadata.namespace }}"
    name: "{{ target.spec.issuerRef.name }}"
  cluster_issuer:
    get: clusterissuers.cert-manager.io
    name: "{{ target.spec.issuerRef.name }}"

detect:
  where:
    - {condition: Ready, status: false, older_than: 10m}
    - expr: target.spec.issuerRef.kind | default("Issuer") == "Issuer"
    - expr: target.spec.issuerRef.group | default("cert-manager.io") == "cert-manager.io"
    - none: issuer
  evidence: "{{ target | path }} is not ready, and there is no Issuer {{ target.spec.issuerRef.name }}."

steps:
  - id: find-issuer
    title: Is there a ClusterIssuer of that name?
    probe:
      that: [{condition: Ready, status: true, of: cluster_issuer}]
      present: {say: "Yes, and it is ready."}
      absent: {say: None is ready. Create the issuer or correct its name., end: unresolved}

  - id: use-cluster-issuer
    title: Point the Certificate at the ClusterIssuer
    guards:
      - checks: nothing else manages this Certificate
        that: [{field: metadata.ownerReferences, is: unset}]
        otherwise: >-
          Its owner would change it back. On that Ingress or Gateway, replace the annotation
          cert-manager.io/issuer with cert-manager.io/cluster-issuer.
    fix:
      patch: {spec: {issuerRef: {kind: ClusterIssuer}}}
      risk: low
      follow_up: Make the same change in Git, or the next deployment takes it back.
    verify:
      within: 5m
      stages:
        - see: The certificate has been issued
          that: [{condition: Ready, status: true}]
