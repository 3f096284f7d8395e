format: 1
title: valuesFrom names another namespace than the one that has the copy
installation: {fleet: 0.14.0}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec:
        options:
          downstreamResources: [{kind: Secret, name: web-values}]
          helm: {valuesFrom: [{secretKeyRef: {name: web-values, namespace: fleet-default}}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions: [{type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'Secret "web-values" not found'}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec:
        options:
          downstreamResources: [{kind: Secret, name: web-values}]
          helm: {valuesFrom: [{secretKeyRef: {name: web-values}}]}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions: [{type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'Secret "web-values" not found'}]
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: values-copy-elsewhere
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: values-source-missing
