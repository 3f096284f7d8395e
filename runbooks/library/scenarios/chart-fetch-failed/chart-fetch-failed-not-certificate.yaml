format: 1
title: The chart's server is there, and its certificate is not trusted
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-50m
            message: >-
              failed to resolve URL of repo=https://charts.example.com:8443 chart=web version=4.2.0: Get
              "https://charts.example.com:8443/index.yaml": tls: failed to verify certificate: x509:
              certificate signed by unknown authority
expect:
  findings:
    - {runbook: repo-ca-untrusted, target: fleet-default/shop, evidence: "does not trust charts.example.com:8443"}
  runs:
    - {runbook: chart-fetch-failed, targets: [fleet-default/shop], outcome: not-present}
