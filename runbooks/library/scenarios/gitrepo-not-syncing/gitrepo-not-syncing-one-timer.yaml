format: 1
title: One GitRepo has lost its timer
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {lastPollingTriggered: now-1d}}
reactions:
  - when: {object: GitRepo/shop, field: "metadata.annotations[fleetmedic/nudged]"}
    after: 5
    management: {heal: [GitRepo/shop]}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop}]
  runs:
    - runbook: gitrepo-not-syncing
      approve: [nudge-gitrepo]
      outcome: resolved
      writes: [{step: nudge-gitrepo, object: GitRepo/shop}]
