format: 1
title: An old Fleet reports a webhook with a strategic patch
installation: {fleet: 0.3.5}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            name: checks
            patch: '{"$setElementOrder/webhooks":[{"name":"a"}],"webhooks":[{"name":"a","rules":[]}]}'
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'out of sync'}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "ValidatingWebhookConfiguration checks differs at /webhooks."
  runs:
    - runbook: bundle-modified-drift
      manual: [ignore-fields]
      outcome: unresolved
      says:
        - "narrow the path"
