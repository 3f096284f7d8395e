format: 1
title: Secrets cannot be read
management:
  forbid: [secrets]
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              targeting error: failed to get options secret for bundledeployment
              cluster-fleet-default-edge-2-fa259f31fe95/shop-web, this is likely temporary: secrets
              "shop-web" not found
expect:
  findings:
    - runbook: options-secret-out-of-sync
      target: fleet-default/shop-web
  runs:
    - runbook: options-secret-out-of-sync
      outcome: stopped
      says:
        - "Could not check the Secret"
