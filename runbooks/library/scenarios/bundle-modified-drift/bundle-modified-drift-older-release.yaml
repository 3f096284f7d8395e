format: 1
title: A release from before Helm 4 is not applied on the server, so a forced sync is enough
based_on: bundle-modified-drift-helm-4
downstream:
  edge-2:
    objects:
      - kind: ConfigMap
        metadata:
          name: web
          managedFields:
            - {manager: fleetagent, operation: Update, apiVersion: v1, fieldsType: FieldsV1, time: now-2d, fieldsV1: {"f:data": {"f:size": {}}}}
            - {manager: kubectl-edit, operation: Update, apiVersion: v1, fieldsType: FieldsV1, time: now-40m, fieldsV1: {"f:data": {"f:colour": {}}}}
expect:
  findings: [{runbook: bundle-modified-drift, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}]
  runs:
    - {runbook: bundle-modified-drift, approve: [force-sync], outcome: resolved, writes: [{step: force-sync, object: GitRepo/shop}]}
