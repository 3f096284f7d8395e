format: 1
title: A HelmOp names a shard that does not exist
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: cache, namespace: fleet-default, labels: {fleet.cattle.io/shard-ref: blue}}
      spec: {helm: {repo: "https://charts.example.com", chart: cache}}
reactions:
  - when: {object: HelmOp/cache, field: "metadata.labels[fleet.cattle.io/shard-ref]"}
    after: 5
    management:
      objects:
        - {kind: HelmOp, metadata: {name: cache}, status: {conditions: [{type: Accepted, status: "True", lastUpdateTime: now}]}}
expect:
  findings: [{runbook: shard-unserved, target: fleet-default/cache}]
  runs:
    - {runbook: shard-unserved, approve: [remove-label], outcome: resolved, writes: [{step: remove-label, object: HelmOp/cache}]}
