format: 1
title: From 0.15.3, polling is enough when the webhook fails
based_on: webhook-not-triggering
installation: {fleet: 0.16.1}
expect:
  findings: [{runbook: webhook-not-triggering, target: fleet-default/shop}]
  runs:
    - runbook: webhook-not-triggering
      approve: [enable-polling, forget-delivery]
      outcome: applied-not-resolved
      writes: [{step: enable-polling, object: GitRepo/shop}]
