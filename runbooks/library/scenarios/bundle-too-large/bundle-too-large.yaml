format: 1
title: Someone committed a large file beside the manifests
page: The API of shop has today's release, and its web front end does not.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-35m, message: "Request entity too large: limit is 3145728"}
    - kind: Bundle
      metadata: {name: shop-web, labels: {fleet.cattle.io/commit: 0f1e2d3c0f1e2d3c0f1e2d3c0f1e2d3c0f1e2d3c}}
reactions:
  - when: {manual: shrink-bundle}
    after: 30
    management: {restore: [Bundle/shop-web], heal: [GitRepo/shop]}
expect:
  findings:
    - {runbook: bundle-too-large, target: fleet-default/shop, confidence: confirmed}
  runs:
    - {runbook: bundle-too-large, manual: [shrink-bundle], outcome: resolved, says: ["older commit: shop-web."], writes: []}
drill:
  symptom: late
  decision: escalate
  because: The large file must leave the Bundle, which takes a commit.
  hints:
    - Do both Bundles carry the same commit?
    - Read the GitRepo's condition Stalled.
