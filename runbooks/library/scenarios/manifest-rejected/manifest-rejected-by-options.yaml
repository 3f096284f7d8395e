format: 1
title: Only the bundle's options explain the message
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      spec: {options: {helm: {valuesFrom: [{configMapKeyRef: {name: api}}]}}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              error converting YAML to JSON: yaml: line 2: did not find expected key
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {helm: {timeoutSeconds: 60}}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              context deadline exceeded
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      cause: values-not-a-map
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: wait-ran-out
