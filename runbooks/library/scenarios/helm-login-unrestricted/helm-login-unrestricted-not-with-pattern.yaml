format: 1
title: One GitRepo has a pattern, and the other downloads no chart
based_on: helm-login-unrestricted
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmRepoURLRegex: 'https://charts\.test'}
    - kind: GitRepo
      metadata: {name: platform}
      spec: {helmSecretName: chart-login}
  heal: [GitRepo/shop, GitRepo/platform]
reactions: []
expect:
  upgrades: [{to: "0.13.11", risks: {}}]
  runs: [{runbook: helm-login-unrestricted, outcome: not-present, writes: []}]
