format: 1
title: Fleet copies a pull Secret without its type
based_on: workload-not-ready
installation: {fleet: 0.14.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web}
      spec: {options: {downstreamResources: [{kind: Secret, name: registry-login}]}}
downstream:
  edge-3:
    objects:
      - kind: Pod
        metadata: {name: storefront-*}
        spec: {imagePullSecrets: [{name: registry-login}]}
      - kind: Event
        metadata: {name: storefront.1}
        message: 'Failed to pull image "registry.example.com/shop/storefront:2.1.O": no basic auth credentials'
expect:
  findings:
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-3-23975e30fc75/shop-web
      cause: pull-secret-loses-type
