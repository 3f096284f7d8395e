format: 1
title: The HelmOp is valid, and its version does not exist
based_on: chart-fetch-failed-helmop
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/cache}]
  runs:
    - {runbook: helmop-not-accepted, outcome: not-present}
