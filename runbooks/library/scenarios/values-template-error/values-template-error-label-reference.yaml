format: 1
title: An old Fleet misses a label with dots in its name
installation: {fleet: 0.5.0}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-3, labels: {example.com/zone: a}}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Processed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              invalid_label_reference global.fleet.clusterLabels.example.com/zone in key zone
expect:
  findings:
    - runbook: values-template-error
      target: fleet-default/shop-web
      evidence: "clusters: edge-1, edge-2"
