format: 1
title: After a patch upgrade, Helm credentials are no longer sent
page: The first commit to shop since Tuesday's Rancher patch has not been deployed.
installation: {fleet: 0.13.11}
management:
  objects:
    - {like: Secret/shop-git, metadata: {name: chart-login}}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login}
      status:
        commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-50m
            message: >-
              failed to process bundle: failed to resolve URL of repo=https://charts.example.com/stable chart=web
              version=4.2.0: failed to read helm repo from https://charts.example.com/stable/index.yaml, error code: 401
reactions:
  - when: {manual: allow-host}
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, spec: {helmRepoURLRegex: "^https://charts[.]"}}]
  - when: {object: GitRepo/shop, field: spec.helmRepoURLRegex}
    after: 25
    management: {heal: [GitRepo/shop]}
expect:
  findings:
    - {runbook: chart-fetch-failed, target: fleet-default/shop, confidence: confirmed, evidence: "401"}
  runs:
    - runbook: chart-fetch-failed
      manual: [allow-host]
      outcome: resolved
      says: ['helmRepoURLRegex: ^https://charts\.', "(/|$)"]
      writes: []
drill:
  symptom: late
  decision: [fix, escalate]
  because: You can set spec.helmRepoURLRegex, once you know which server the login is meant for.
  hints:
    - Which server answered 401, and which Secret is meant for it?
    - The password has not changed. Which field decides where it is sent?
