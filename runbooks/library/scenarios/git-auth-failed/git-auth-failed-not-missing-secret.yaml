format: 1
title: The login fails because the Secret is gone
based_on: git-auth-failed
management: {remove: [Secret/shop-git]}
expect:
  findings: [{runbook: gitrepo-secret-missing, target: fleet-default/shop}]
  runs:
    - {runbook: git-auth-failed, outcome: handed-over, says: [anonymously]}
