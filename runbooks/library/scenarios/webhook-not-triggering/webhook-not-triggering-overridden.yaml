format: 1
title: No delivery arrives, and the last one overrides the polled commit
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {pollingInterval: 1m0s}
      status: {webhookCommit: $(status.commit), lastPollingTriggered: now-3m}
    - apiVersion: v1
      kind: Event
      metadata: {name: shop.found, namespace: fleet-default}
      involvedObject: {apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, namespace: fleet-default}
      reason: GotNewCommit
      message: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f
      lastTimestamp: now-3m
expect:
  findings: [{runbook: webhook-not-triggering, target: fleet-default/shop, cause: old-delivery-wins, evidence: found commit 9c8d7e6f}]
  runs:
    - runbook: webhook-not-triggering
      approve: [forget-delivery]
      outcome: refused
      says: [No Ingress, could fall back to an older commit]
      writes: []
    - {runbook: webhook-not-triggering, manual: [mend-hook], outcome: unresolved}
