format: 1
title: The default branch does not exist, and a forced sync is refused
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {branch: null}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-20s, message: "commit not found for branch: master"}
          - {type: Stalled, status: "True", lastUpdateTime: now-5s, message: "commit not found for branch: master"}
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - runbook: git-job-failed
      manual: [mend-cause]
      approve: [force-sync]
      outcome: refused
      says: ["master, which is Fleet's default", would fail in the same way]
      writes: []
