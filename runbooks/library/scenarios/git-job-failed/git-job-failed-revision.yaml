format: 1
title: A pinned tag was deleted
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {revision: v2.4.0}
      status:
        conditions: [{type: GitPolling, status: "False", lastUpdateTime: now-1h, message: "commit not found for revision: v2.4.0"}]
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - {runbook: git-job-failed, outcome: stopped, says: [has the revision v2.4.0]}
