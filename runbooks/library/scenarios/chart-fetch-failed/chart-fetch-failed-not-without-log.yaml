format: 1
title: The job's log cannot be read, so nothing says that it is about a chart
based_on: chart-fetch-failed-unknown-error
management: {forbid: [pods/log]}
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop, evidence: Unknown error}]
