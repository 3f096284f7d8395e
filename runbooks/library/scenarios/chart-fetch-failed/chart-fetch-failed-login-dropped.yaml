format: 1
title: A public chart takes the login away from a private one
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login, helmRepoURLRegex: '^https://charts\.example\.com'}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: >-
              failed to resolve URL of repo=https://charts.example.com chart=web version=1.0.0:
              failed to read helm repo from https://charts.example.com/index.yaml, error code: 401
    - {apiVersion: v1, kind: Secret, metadata: {name: chart-login, namespace: fleet-default}, stringData: {username: shop, password: simulated}}
    - kind: Bundle
      metadata: {name: shop-web}
      spec:
        helm: {repo: "https://public.example.com", chart: web}
        targets!: [{clusterSelector: {}, helm: {repo: "https://charts.example.com", chart: web}}]
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/shop, cause: login-dropped-for-later-charts}]
