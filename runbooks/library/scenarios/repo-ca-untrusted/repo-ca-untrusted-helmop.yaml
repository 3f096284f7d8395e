format: 1
title: A HelmOp's registry is not trusted, and nothing changes
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default}
      spec: {helm: {repo: "oci://registry.example.com/charts/cache", version: 2.x}}
      status:
        conditions:
          - type: Polled
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              could not get a chart version: Get "https://registry.example.com/v2/charts/cache/tags/list":
              tls: failed to verify certificate: x509: certificate signed by unknown authority
expect:
  findings: [{runbook: repo-ca-untrusted, target: fleet-default/cache}]
  runs:
    - runbook: repo-ca-untrusted
      manual: [trust-chart-server]
      outcome: unresolved
      says: [patch helmops.fleet.cattle.io cache]
      writes: []
