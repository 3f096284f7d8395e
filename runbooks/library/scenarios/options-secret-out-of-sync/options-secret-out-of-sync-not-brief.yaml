format: 1
title: The Secret is a moment behind
management:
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
  findings: []
