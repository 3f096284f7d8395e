format: 1
title: A bundle of 513 bytes triggers the agent's hash bug
page: The last commit to shop is in ErrApplied on every cluster. It only changed a label.
installation: {fleet: 0.12.4}
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Content
      metadata: {name: s-6fba9c42dfe2d3285649dae373d5685154c8095a45ab6d0f9e4c996c47418}
      content: H4sIAAAAAAACA+2MOw4CMQwFe05huUZItG6paWkwhXfXoAjyEiXhp9XeHZaCK9Aw5TzNG7l4TdfSe2XZjwyLzsJ9wjGcouXV0+KFl7NojvaeLIedlxoShG5rxTlgENp8gq1lRfRmgzUTBdH8J3T3TvF1nQFehB5/foiCp8O0eAGoFOWOAQIAAA==
      sha256sum: &sum 6fba9c42dfe2d3285649dae373d5685154c8095a45ab6d0f9e4c996c474186c5
    - kind: BundleDeployment
      metadata: {name: shop-web}
      spec: {deploymentID: &id "s-6fba9c42dfe2d3285649dae373d5685154c8095a45ab6d0f9e4c996c47418:1", stagedDeploymentID: *id}
      status:
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-40m
            message: >-
              content does not match hash got f23da3b1f30d71b2e7a4267935cb0bc499f5061836e9d40f06e43aea128405fe,
              expected 6fba9c42dfe2d3285649dae373d5685154c8095a45ab6d0f9e4c996c474186c5
    - kind: Bundle
      metadata: {name: shop-web}
      status: &failing
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-40m
            message: "ErrApplied(3) [Cluster fleet-default/edge-1: content does not match hash]"
    - {kind: GitRepo, metadata: {name: shop}, status: *failing}
    - {kind: Bundle, metadata: {name: shop-web}, status: {resourcesSha256Sum: *sum}}
reactions:
  - when: {manual: change-size}
    after: 45
    management: &rebuilt
      restore: [Bundle/shop-web, BundleDeployment/shop-web]
      heal: [GitRepo/shop]
  - {when: {manual: replace-content}, after: 45, management: *rebuilt}
expect:
  findings:
    - {runbook: bundle-hash-mismatch, target: fleet-default/shop-web, confidence: confirmed, evidence: last of 513 bytes}
  runs:
    - runbook: bundle-hash-mismatch
      manual: [change-size]
      outcome: resolved
      path: [check-damage, change-size]
      says: [proves the agent bug]
      writes: []
    - {runbook: bundle-hash-mismatch, outcome: stopped}
drill:
  symptom: unready
  decision: escalate
  because: Only a commit that changes the bundle's size helps, or an upgrade of Fleet.
  hints:
    - Read the Deployed condition of a BundleDeployment.
    - Is the Content really damaged? How long is it when unpacked?
