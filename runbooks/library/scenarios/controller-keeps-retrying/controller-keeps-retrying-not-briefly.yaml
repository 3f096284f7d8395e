format: 1
title: A new Content is not in the controller's cache yet, and a namesake has errors
installation: {fleet: 0.16.1}
management:
  remove: [BundleDeployment/*-edge-3-*/shop-web]
  logs:
    - pod: fleet-controller-*
      container: fleet-controller
      lines:
        - {age: 60s, text: &other '{"level":"error","msg":"Reconciler error","Bundle":{"name":"shop-web","namespace":"staging"},"error":"failed to get content resource: Content.fleet.cattle.io \"s-1\" not found"}'}
        - {age: 50s, text: *other}
        - {age: 40s, text: *other}
        - {age: 30s, text: *other}
        - {age: 2s, text: '{"level":"error","msg":"Reconciler error","Bundle":{"name":"shop-web","namespace":"fleet-default"},"error":"failed to get content resource: Content.fleet.cattle.io \"s-2\" not found"}'}
expect:
  findings: []
