format: 1
title: The Content cannot be read, and the commit does not help
based_on: bundle-hash-mismatch
management: {forbid: [contents.fleet.cattle.io]}
reactions: []
expect:
  findings: [{runbook: bundle-hash-mismatch, target: fleet-default/shop-web}]
  runs:
    - {runbook: bundle-hash-mismatch, manual: [change-size], outcome: unresolved, says: [it may really be damaged]}
