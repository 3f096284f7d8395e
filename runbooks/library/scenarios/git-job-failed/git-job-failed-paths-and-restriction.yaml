format: 1
title: One GitRepo has lost its paths, and another is forbidden
management:
  remove: [Bundle/shop-*, BundleDeployment/shop-*]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions:
          - {type: Stalled, status: "True", lastUpdateTime: now-9m, message: "no resource found at the following paths to deploy: [api web]"}
    - kind: GitRepo
      metadata: {name: platform}
      status:
        lastPollingTriggered: now-2h
        conditions:
          - {type: Accepted, status: "False", lastUpdateTime: now-2h, message: "disallowed serviceAccount admin: admin not in allowed set [tenant]"}
expect:
  findings:
    - {runbook: git-job-failed, target: fleet-default/platform}
    - {runbook: git-job-failed, target: fleet-default/shop}
  runs:
    - {runbook: git-job-failed, outcome: stopped, says: ["under api, web", Do not delete the rule]}
