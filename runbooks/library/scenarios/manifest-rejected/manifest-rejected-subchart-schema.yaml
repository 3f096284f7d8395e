format: 1
title: A subchart's schema is checked although the check is turned off
installation: {fleet: 0.10.4}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-[12]-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: |-
              values don't meet the specifications of the schema(s) in the following chart(s):
              cache:
              - replicas: Invalid type. Expected: integer, given: string
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {options: {helm: {skipSchemaValidation: true}}}
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: subchart-schema-not-skipped
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: schema-violated
