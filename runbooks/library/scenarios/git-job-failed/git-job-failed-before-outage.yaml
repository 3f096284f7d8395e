format: 1
title: A job had failed before Git was unreachable for a minute
based_on: git-job-failed-not-leftover
management:
  objects: [{kind: GitRepo, metadata: {name: shop}, status: {gitJobStatus: Failed}}]
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
