format: 1
title: etcd's two wordings, and a push that changes nothing
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-1h, message: 'level=fatal msg="etcdserver: request is too large"'}]
    - kind: GitRepo
      metadata: {name: platform}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: "rpc error: code = ResourceExhausted desc = trying to send message larger than max (2500000 vs. 2097152)"
expect:
  findings:
    - {runbook: bundle-too-large, target: fleet-default/platform}
    - {runbook: bundle-too-large, target: fleet-default/shop}
  runs:
    - {runbook: bundle-too-large, manual: [shrink-bundle], outcome: unresolved, says: [never been stored]}
