format: 1
title: Somebody changed a ConfigMap with kubectl, and Helm 4 will not take the field back
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        nonModified: null
        modifiedStatus:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, patch: '{"data":{"colour":"red"}}'}
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-40m, message: 'configmap.v1 shop/web modified {"data":{"colour":"red"}}'}
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          name: web
          namespace: shop
          managedFields:
            - {manager: fleetagent, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, time: now-2d, fieldsV1: {"f:data": {"f:size": {}}}}
            - manager: kubectl-edit
              operation: Update
              apiVersion: v1
              fieldsType: FieldsV1
              time: now-40m
              fieldsV1: {"f:data": {"f:colour": {}, "f:note": {}}}
        data: {colour: blue, size: large, note: added by hand}
reactions:
  - use: force-sync
    for: shop
    management: {heal: [BundleDeployment/shop-web]}
expect:
  findings:
    - runbook: bundle-modified-drift
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: kubectl-edit changed data.colour of ConfigMap web 40m ago
  runs:
    - runbook: bundle-modified-drift
      approve: [release-fields, force-sync]
      outcome: resolved
      says: ['- metadata.managedFields.kubectl-edit: ["data.colour"]']
      writes: [{step: release-fields, object: ConfigMap/web}, {step: force-sync, object: GitRepo/shop}]
    - {runbook: bundle-modified-drift, approve: [force-sync], outcome: stopped, writes: []}
