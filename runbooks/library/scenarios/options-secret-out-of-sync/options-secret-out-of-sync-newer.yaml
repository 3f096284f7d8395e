format: 1
title: A newer Fleet fails to correct a wrong hash
based_on: options-secret-out-of-sync
installation: {fleet: 0.16.1}
expect:
  findings: [{runbook: options-secret-out-of-sync, target: fleet-default/shop-web}]
  runs:
    - {runbook: options-secret-out-of-sync, outcome: stopped, path: [check-version, read-log]}
