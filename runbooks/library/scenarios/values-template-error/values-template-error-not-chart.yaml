format: 1
title: A template of the chart fails
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              template: web/templates/app.yaml:3:9: executing "web/templates/app.yaml" at <.Values.zone>:
              map has no entry for key "zone"
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              ErrApplied(1) [Cluster fleet-default/edge-2: template: web/templates/app.yaml:3:9: executing
              "web/templates/app.yaml" at <.Values.zone>: map has no entry for key "zone"]
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
