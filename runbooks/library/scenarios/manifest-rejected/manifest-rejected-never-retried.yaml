format: 1
title: The CRD has been updated, and the agent does not try again
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: error validating "": error validating data: ValidationError(Widget.spec):
              unknown field "size"
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
reactions:
  - use: force-sync
    for: shop
    management: {heal: [BundleDeployment/shop-web]}
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: manifest-rejected
      approve: [force-sync]
      outcome: resolved
      says:
        - "does not know the field"
