format: 1
title: One registry is known only by its API's URL, and another is left out of the regular expression
based_on: chart-fetch-failed
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Stalled
            message: 'helm chart download: GET "https://registry.test:5000/v2/charts/web/tags/list": basic credential not found'
    - kind: GitRepo
      metadata: {name: platform}
      spec: {helmSecretName: chart-login, helmRepoURLRegex: '^https://charts\.test/'}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: 'downloading OCI chart from "oci://harbor.test/ops/agent": unauthorized: authentication required'
reactions: []
expect:
  findings:
    - {runbook: chart-fetch-failed, target: fleet-default/platform}
    - {runbook: chart-fetch-failed, target: fleet-default/shop}
  runs:
    - runbook: chart-fetch-failed
      manual: [allow-host]
      outcome: unresolved
      says:
        - 'helmRepoURLRegex: ^oci://registry\.test:5000(/|$)'
        - 'helmRepoURLRegex: ^https://charts\.test/|^oci://harbor\.test(/|$)'
