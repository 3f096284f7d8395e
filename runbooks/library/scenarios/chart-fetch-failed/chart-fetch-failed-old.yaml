format: 1
title: Old versions give only a status code, or no URL
installation: {fleet: 0.5.3}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-1h, message: 'level=fatal msg="bad response code: 403"'}]
    - kind: GitRepo
      metadata: {name: platform}
      status:
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-1h, message: 'level=fatal msg="no chart name found"'}]
expect:
  findings:
    - {runbook: chart-fetch-failed, target: fleet-default/platform}
    - {runbook: chart-fetch-failed, target: fleet-default/shop}
  runs:
    - {runbook: chart-fetch-failed, outcome: stopped, says: [needs a login, without a repository prefix]}
