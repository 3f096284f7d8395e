format: 1
title: One Secret exists and is refused, and a public repository names none
based_on: gitrepo-secret-missing
management:
  restore: [Secret/shop-git]
  remove: [Secret/platform-git]
  objects: [{kind: GitRepo, metadata: {name: platform}, spec: {clientSecretName: null}}]
expect:
  findings: [{runbook: git-auth-failed, target: fleet-default/shop}]
  runs: [{runbook: gitrepo-secret-missing, outcome: not-present}]
