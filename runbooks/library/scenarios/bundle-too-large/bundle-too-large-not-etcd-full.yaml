format: 1
title: All of etcd is full
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-1h, message: "etcdserver: mvcc: database space exceeded"}]
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
