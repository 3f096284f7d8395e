format: 1
title: The Content is really damaged
based_on: bundle-hash-mismatch
installation: {fleet: 0.13.4}
management:
  objects: [{kind: Content, metadata: {name: s-6fba9c42dfe2d3285649dae373d5685154c8095a45ab6d0f9e4c996c47418}, content: H4sIAAAAAAACA6tWKkot}]
expect:
  findings: [{runbook: bundle-hash-mismatch, target: fleet-default/shop-web, evidence: really damaged}]
  runs:
    - {runbook: bundle-hash-mismatch, manual: [replace-content], outcome: resolved, path: [check-damage, replace-content]}
