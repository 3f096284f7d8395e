format: 1
title: An old job does not trust a chart repository, and its message holds its environment
installation: {fleet: 0.7.1}
management:
  objects:
    - {like: Secret/shop-git, metadata: {name: chart-login}}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: |
              Job Failed. failed: 3/1HTTPS_PROXY=http://proxy.example.com:3128
              https_proxy=http://proxy.example.com:3128
              _=/usr/bin/env
              level=fatal msg="Get \"https://charts.example.com:8443/index.yaml\": x509: certificate signed by unknown authority"
reactions:
  - {use: force-sync, for: shop, if: [{manual: trust-chart-server}]}
expect:
  findings:
    - {runbook: repo-ca-untrusted, target: fleet-default/shop, evidence: "trust charts.example.com:8443: level=fatal"}
  runs:
    - runbook: repo-ca-untrusted
      manual: [trust-chart-server]
      approve: [force-sync]
      outcome: resolved
      says: [chart-login --from-file=cacerts=ca.pem]
