format: 1
title: One webhook got its CA certificate, and another has one in its manifest
installation: {fleet: 0.16.0}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            name: checks
            patch: '{"webhooks":[{"clientConfig":{"service":{"name":"checks"}},"name":"a"}]}'
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            name: checks
            patch: '{"webhooks":[{"clientConfig":{"caBundle":"Cg=="},"name":"a"}]}'
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: ca-bundle-injected
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: field-changed
