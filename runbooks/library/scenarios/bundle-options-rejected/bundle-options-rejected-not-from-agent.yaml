format: 1
title: The Bundle only repeats what an agent says about a manifest
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-10s
            message: 'ErrApplied(1) [Cluster fleet-default/edge-2: "in" is not a valid label selector operator]'
expect:
  findings: []
