format: 1
title: An old agent looks for a chart's login on its own cluster
installation: {fleet: 0.12.2}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              Secret "api-values" not found
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {helmChartOptions: {helmAppSecretName: helm-login}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              Secret "helm-login" not found
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      cause: values-source-missing
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: chart-login-read-downstream
