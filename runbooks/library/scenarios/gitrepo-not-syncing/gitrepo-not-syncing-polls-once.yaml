format: 1
title: The GitRepo is polled once, and stalls again
based_on: gitrepo-not-syncing-one-timer
reactions:
  - when: {object: GitRepo/shop, field: "metadata.annotations[fleetmedic/nudged]"}
    after: 5
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, status: {lastPollingTriggered: now-1s}}]
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop}]
  runs:
    - {runbook: gitrepo-not-syncing, approve: [nudge-gitrepo], outcome: applied-not-resolved}
