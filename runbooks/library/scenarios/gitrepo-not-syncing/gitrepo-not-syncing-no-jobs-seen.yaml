format: 1
title: Jobs cannot be read, so a lost job is only likely
based_on: gitrepo-not-syncing-lost-job
management: {forbid: [jobs.batch]}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, confidence: likely}]
