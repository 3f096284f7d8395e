format: 1
title: An object stays after it has left a bundle with a CRD
installation: {fleet: 0.10.2}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: old, delete: true}
        resources!: [{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: carts.example.com}]
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {deleteCRDResources: true}}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: old, delete: true}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: out of sync}]
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: kept-like-a-crd
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: object-left-over
