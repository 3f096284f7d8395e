format: 1
title: A nested template value is missing, and nothing is changed
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1}
      spec: {templateValues: {db: {port: 0}}}
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {templateValues: {db: {name: main}}}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-10s
            message: >-
              targeting error: cluster edge-2 in namespace fleet-default: failed to render helm values
              template: template: values:2:27: executing "values" at <.ClusterValues.db.port>: map has no
              entry for key "port"
expect:
  findings:
    - runbook: values-template-error
      target: fleet-default/shop-web
      evidence: "clusters: edge-2, edge-3"
  runs:
    - runbook: values-template-error
      manual: [add-key]
      outcome: unresolved
      says:
        - "${ dig \"db\" \"port\" \"DEFAULT\" .ClusterValues }"
