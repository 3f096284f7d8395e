format: 1
title: Our Azure DevOps token has expired
based_on: git-auth-failed
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions: [{type: GitPolling, message: "repository not found: TF401019: The Git repository does not exist"}]
expect:
  findings: [{runbook: git-auth-failed, target: fleet-default/shop, cause: azure-token-expired}]
  runs:
    - {runbook: git-auth-failed, manual: [replace-credential], says: [network desk, team calendar], outcome: resolved}
