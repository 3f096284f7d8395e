format: 1
title: The Helm Secret is back, and the failed attempt has used up the commit
installation: {fleet: 0.13.0}
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: chart-login, namespace: fleet-default, creationTimestamp: now-20m}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login, forceSyncGeneration: 3}
      status: {commit: 0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f, updateGeneration: 3}
reactions: [{use: force-sync, for: shop}]
expect:
  findings: [{runbook: gitrepo-secret-missing, target: fleet-default/shop, confidence: likely, evidence: has not synced since}]
  runs:
    - runbook: gitrepo-secret-missing
      approve: [force-sync]
      outcome: resolved
      path: [check-secrets, force-sync]
      writes: [{step: force-sync, object: GitRepo/shop, fields: {spec.forceSyncGeneration: 4}}]
