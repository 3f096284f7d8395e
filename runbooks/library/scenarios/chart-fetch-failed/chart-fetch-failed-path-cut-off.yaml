format: 1
title: Fleet drops the last folder of a chart repository
installation: {fleet: 0.14.3}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: >-
              retrieving file from "https://charts.example.com/web-4.1.18.tgz": bad response code: 403
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/shop, cause: repo-path-cut-off}]
