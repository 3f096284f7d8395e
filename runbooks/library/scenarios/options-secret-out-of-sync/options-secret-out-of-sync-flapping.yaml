format: 1
title: The error comes and goes
management:
  logs:
    - pod: fleet-controller-*
      lines:
        - age: 12m
          text: >-
            targeting error: failed to get options secret for bundledeployment
            cluster-fleet-default-edge-2-fa259f31fe95/shop-web, this is likely temporary: secrets
            "shop-web" not found
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-20s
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
      manual: [restore-secret]
      outcome: unresolved
      says:
        - "shop-web does not exist"
        - an upgrade or a forced sync does not help
        - No other cluster has the same values
