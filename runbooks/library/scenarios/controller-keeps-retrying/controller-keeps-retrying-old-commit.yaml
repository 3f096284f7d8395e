format: 1
title: A commit was built yesterday, and never reached its clusters
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, labels: {fleet.cattle.io/commit: 0badc0de0badc0de0badc0de0badc0de0badc0de}}
  logs:
    - pod: fleet-controller-*
      container: fleet-controller
      lines:
        - {age: 9m, text: '{"level":"error","msg":"Reconciler error","Bundle":{"name":"shop-web","namespace":"fleet-default"},"error":"failed to create bundle deployment: failed to get content resource: Content.fleet.cattle.io \"s-1\" not found"}'}
expect:
  findings: [{runbook: controller-keeps-retrying, target: fleet-default/shop-web, cause: content-missing, evidence: 0badc0de}]
