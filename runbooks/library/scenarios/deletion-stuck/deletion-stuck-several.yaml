format: 1
title: One restart frees two GitRepos
based_on: deletion-stuck
management:
  objects: [{kind: GitRepo, metadata: {name: shop, deletionTimestamp: now-1h}}]
reactions:
  - when: {object: Deployment/gitjob, field: spec.template.metadata.annotations}
    after: 50
    management: {remove: [GitRepo/*, Bundle/platform-*, Bundle/shop-*, BundleDeployment/platform-*, BundleDeployment/shop-*]}
expect:
  findings:
    - {runbook: deletion-stuck, target: fleet-default/platform}
    - {runbook: deletion-stuck, target: fleet-default/shop}
  runs:
    - {runbook: deletion-stuck, approve: [restart-controller], outcome: resolved, writes: [{step: restart-controller, object: Deployment/gitjob}]}
