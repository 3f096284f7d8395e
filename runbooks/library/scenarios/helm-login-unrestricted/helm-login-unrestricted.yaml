format: 1
title: A Helm login goes to every server, and an upgrade would stop it
page: Fleet is upgraded next week. Will the private chart of shop still download?
installation: {fleet: 0.13.4, rancher: none}
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: chart-login, namespace: fleet-default}
      stringData: {username: deploy, password: not-a-real-one}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login}
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {helm: {repo: "https://charts.test", chart: web, version: 1.0.0}}
reactions:
  - when: {object: GitRepo/shop, field: spec.helmRepoURLRegex}
    after: 10
    management: {heal: [GitRepo/shop]}
expect:
  notices: [{runbook: helm-login-unrestricted, target: fleet-default/shop, cause: upgrade-misses-chart}]
  upgrades:
    - {to: "0.13.10", risks: {}}
    - {to: "0.13.11", risks: {helm-login-not-sent: [fleet-default/shop]}}
  runs:
    - runbook: helm-login-unrestricted
      set: {pattern: '^https://charts\.test(/|$)'}
      approve: [restrict-login]
      outcome: resolved
      writes:
        - {step: restrict-login, object: GitRepo/shop, fields: {spec.helmRepoURLRegex: '^https://charts\.test(/|$)'}}
    - runbook: helm-login-unrestricted
      set: {pattern: "^.*"}
      approve: [restrict-login]
      outcome: refused
      writes: []
      says: [could still send the login to any server]
    - runbook: helm-login-unrestricted
      set: {pattern: "^charts"}
      approve: [restrict-login]
      outcome: refused
      writes: []
      says: [must match the start]
    - runbook: helm-login-unrestricted
      set: {pattern: "^https://charts(?!x)"}
      approve: [restrict-login]
      outcome: refused
      writes: []
      says: [Use a simpler one]
