format: 1
title: Before the regular expression was required, a 401 means a bad login
based_on: chart-fetch-failed
installation: {fleet: 0.13.4}
reactions:
  - {use: force-sync, for: shop, if: [{manual: mend-chart}]}
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/shop}]
  runs:
    - runbook: chart-fetch-failed
      manual: [mend-chart]
      approve: [force-sync]
      outcome: resolved
      path: [check-regex, mend-chart, force-sync]
