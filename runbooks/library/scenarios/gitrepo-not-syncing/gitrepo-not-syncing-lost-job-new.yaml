format: 1
title: A job is lost on a Fleet that retries a failed creation
based_on: gitrepo-not-syncing-lost-job
installation: {fleet: 0.16.1}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, cause: job-lost}]
