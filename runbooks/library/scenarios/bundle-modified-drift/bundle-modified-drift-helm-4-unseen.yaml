format: 1
title: On Helm 4, and without a context, a forced sync could block the bundle
based_on: bundle-modified-drift-helm-4
contexts: []
expect:
  findings: [{runbook: bundle-modified-drift, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}]
  runs:
    - {runbook: bundle-modified-drift, approve: [force-sync], outcome: stopped, writes: [], says: [--show-managed-fields]}
    - {runbook: bundle-modified-drift, approve: [force-sync], acknowledge: [field-conflict], outcome: resolved}
    - {runbook: bundle-modified-drift, manual: [release-by-hand], approve: [sync-after-release], outcome: resolved}
