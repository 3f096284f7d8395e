format: 1
title: Fleet 0.13.0 refuses a chart version that starts with v
installation: {fleet: 0.13.0}
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {helm: {version: v1.5.6}}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: "chart version cannot be deployed; check HelmOp status for more details: invalid characters in version"
expect:
  findings:
    - {runbook: bundle-options-rejected, target: fleet-default/shop-web, cause: chart-version-has-v}
