format: 1
title: Every poll fails, and a new wording keeps the condition young
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: GitPolling, status: "False", lastUpdateTime: now-5s, message: 'Get "https://git.example.com/acme/shop/info/refs": EOF'}
    - &failure
      apiVersion: v1
      kind: Event
      metadata: {name: shop.1, namespace: fleet-default}
      involvedObject: {kind: GitRepo, name: shop, namespace: fleet-default}
      type: Warning
      reason: FailedToCheckCommit
      lastTimestamp: now-35s
    - {<<: *failure, metadata: {name: shop.2, namespace: fleet-default}, lastTimestamp: now-20s}
    - {<<: *failure, metadata: {name: shop.3, namespace: fleet-default}, lastTimestamp: now-5s}
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop, cause: server-unreachable}]
