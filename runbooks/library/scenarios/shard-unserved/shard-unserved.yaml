format: 1
title: A shard was taken out of the chart's values, and a GitRepo still names it
page: shop has had no new commit since Fleet's values were cleaned up. It shows no error.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop, labels: {fleet.cattle.io/shard-ref: blue}}
      status: {lastPollingTriggered: now-6h}
    - kind: Bundle
      selector: fleet.cattle.io/repo-name=shop
      metadata: {labels: {fleet.cattle.io/shard-ref: blue}}
reactions:
  - when: {object: GitRepo/shop, field: "metadata.labels[fleet.cattle.io/shard-ref]"}
    if: [{field: "metadata.labels[fleet.cattle.io/shard-ref]", is: unset}]
    after: 5
    management: {heal: [GitRepo/shop]}
  - use: force-sync
    for: shop
    if: [{field: "metadata.labels[fleet.cattle.io/shard-ref]", is: unset}]
    management:
      objects:
        - {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, metadata: {labels: {fleet.cattle.io/shard-ref: null}}}
expect:
  findings:
    - {runbook: shard-unserved, target: fleet-default/shop, confidence: confirmed, evidence: blue}
  runs:
    - runbook: shard-unserved
      approve: [remove-label, force-sync]
      outcome: resolved
      writes:
        - {step: remove-label, object: GitRepo/shop}
        - {step: force-sync, object: GitRepo/shop}
    - {runbook: shard-unserved, manual: [add-shard], outcome: unresolved, says: ['- id: "blue"', the value fleet of Rancher's own Helm chart], writes: []}
drill:
  symptom: late
  decision: fix
  because: You can remove the shard's label, so that the default controllers take the GitRepo.
  hints:
    - The other GitRepo is polled. How do the two differ in their metadata?
    - Which shard-id labels do the controllers' pods have?
