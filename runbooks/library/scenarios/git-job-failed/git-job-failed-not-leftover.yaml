format: 1
title: Git is back after a minute, and Fleet has left Stalled behind
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: GitPolling, status: "True", lastUpdateTime: now-29m}
          - type: Stalled
            status: "True"
            reason: Stalled
            lastUpdateTime: now-30m
            message: 'Get "https://git.example.com/acme/shop/info/refs": read tcp 10.42.0.9:38908->10.0.0.3:443: read: connection reset by peer'
    - kind: GitRepo
      metadata: {name: platform}
      status:
        conditions:
          - {type: GitPolling, status: "True", lastUpdateTime: now-29m}
          - {type: Stalled, status: "True", reason: Stalled, lastUpdateTime: now-30m, message: "authentication required"}
expect:
  unchecked: []
  runs:
    - {runbook: git-job-failed, targets: [fleet-default/shop], approve: [force-sync], outcome: not-present, writes: []}
drill:
  symptom: unready
  decision: wait
  because: The GitRepos still say Stalled, but GitPolling turned true after that error. From 0.14, Fleet does not clear Stalled after a failed poll.
  hints:
    - Read all conditions of the GitRepos.
    - "Which changed last: Stalled or GitPolling?"
