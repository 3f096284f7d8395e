format: 1
title: A chart comes over SSH from another server, with the Helm Secret
management:
  objects:
    - {like: Secret/platform-git, metadata: {name: chart-key}}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-key}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-2h
            message: >-
              loading directory .chart/5e1f, web: retrieving file from "git@charts.example.com:acme/charts//web":
              /usr/bin/git exited with 128: Host key verification failed.
reactions:
  - {use: force-sync, for: shop, if: [{manual: trust-key}]}
expect:
  findings: [{runbook: git-host-key-rejected, target: fleet-default/shop, evidence: of charts.example.com}]
  runs:
    - {runbook: git-host-key-rejected, manual: [trust-key], approve: [force-sync], outcome: resolved, says: [patch secret shop-git]}
