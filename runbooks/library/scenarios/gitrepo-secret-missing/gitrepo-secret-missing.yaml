format: 1
title: The Git credential of a repository is gone
page: New commits to shop have not been deployed for an hour.
installation: {fleet: 0.13.0}
management:
  remove: [Secret/shop-git]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: GitPolling, status: "False", message: "authentication required: Invalid username or password", lastUpdateTime: now-1h}
reactions:
  - when: {manual: recreate-secret}
    management: {restore: [Secret/shop-git]}
  - use: force-sync
    for: shop
    if: [{object: Secret/shop-git, is: set}]
expect:
  findings:
    - {runbook: gitrepo-secret-missing, target: fleet-default/shop, confidence: confirmed, evidence: shop-git}
  runs:
    - runbook: gitrepo-secret-missing
      manual: [recreate-secret]
      approve: [force-sync]
      outcome: resolved
      says: [kubernetes.io/basic-auth --from-file username --from-file password, resources.cattle.io/backup=true]
      writes: [{step: force-sync, object: GitRepo/shop, fields: {spec.forceSyncGeneration: 1}}]
    - {runbook: gitrepo-secret-missing, approve: [force-sync], outcome: stopped, writes: []}
    - {runbook: gitrepo-secret-missing, manual: [recreate-secret], outcome: stopped, writes: []}
    - {runbook: gitrepo-secret-missing, targets: [fleet-default/platform], outcome: not-present}
drill:
  symptom: late
  decision: [fix, escalate]
  because: You can create the Secret again if you have the credential. Otherwise its owner must.
  hints:
    - Read the conditions of the GitRepo.
    - Before you check the password, check that the Secret exists.
