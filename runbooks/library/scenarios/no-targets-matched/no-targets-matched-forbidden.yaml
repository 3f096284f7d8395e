format: 1
title: The Clusters cannot be read
based_on: no-targets-matched
management:
  forbid: [clusters.fleet.cattle.io]
expect:
  findings:
    - runbook: no-targets-matched
      target: fleet-default/shop
      confidence: likely
  runs:
    - runbook: no-targets-matched
      outcome: stopped
      says:
        - "Correct spec.targets"
