format: 1
title: An empty label, and a Bundle that kept an old one
installation: {fleet: 0.10.4}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop, labels: {fleet.cattle.io/shard-ref: ""}}, status: {lastPollingTriggered: now-1h}}
    - {kind: Bundle, metadata: {name: platform-monitoring, labels: {fleet.cattle.io/shard-ref: blue}}}
expect:
  findings:
    - {runbook: shard-unserved, target: fleet-default/platform-monitoring}
    - {runbook: shard-unserved, target: fleet-default/shop, evidence: empty}
  runs:
    - {runbook: shard-unserved, targets: [fleet-default/shop], approve: [remove-label], outcome: applied-not-resolved}
