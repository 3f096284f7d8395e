format: 1
title: An empty group, a second finalizer and a Bundle that is new or going
management:
  remove: [BundleDeployment/shop-api, GitRepo/platform]
  objects:
    - {like: ClusterGroup/production, metadata: {name: staging}, spec: {selector: {matchLabels: {env: staging}}}, status: {clusterCount: 0}}
    - {kind: GitRepo, metadata: {name: shop, finalizers: [fleet.cattle.io/gitrepo-finalizer, backup.example.com/hold]}}
    - {kind: Bundle, metadata: {name: shop-api, creationTimestamp: now-20s}, status!: {}}
    - {kind: Bundle, metadata: {name: platform-monitoring, deletionTimestamp: now-20s}}
expect: {findings: []}
