format: 1
title: A repository's token has expired
page: Nothing that was merged into shop since midnight has been deployed.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-3h, message: "authentication required: Invalid username or password"}
reactions:
  - when: {manual: replace-credential}
    after: 15
    management: {heal: [GitRepo/shop]}
expect:
  findings:
    - {runbook: git-auth-failed, target: fleet-default/shop, confidence: confirmed, evidence: git.example.com}
  runs:
    - {runbook: git-auth-failed, manual: [replace-credential], outcome: resolved, says: [patch secret shop-git], writes: []}
    - {runbook: git-job-failed, outcome: handed-over, says: [git-auth-failed]}
drill:
  symptom: late
  decision: escalate
  because: The owner of the Git account must issue a new token. Nothing in the clusters can replace it.
  hints:
    - Read every condition of the GitRepo.
    - The Secret exists and has the right type. What else can expire?
