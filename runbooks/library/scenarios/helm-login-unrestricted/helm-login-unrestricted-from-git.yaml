format: 1
title: The GitRepo is itself deployed from Git, and Fleet's migration would find its chart server
based_on: helm-login-unrestricted
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop, annotations: {meta.helm.sh/release-name: all-repos}}
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {helm: {repo: "https://charts.test/stable"}}
reactions:
  - when: {manual: change-source}
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, spec: {helmRepoURLRegex: '^https://charts\.test/'}}]
  - when: {object: GitRepo/shop, field: spec.helmRepoURLRegex}
    after: 10
    management: {heal: [GitRepo/shop]}
expect:
  notices: [{runbook: helm-login-unrestricted, target: fleet-default/shop, cause: upgrade-allows-all-in-use}]
  upgrades: [{to: "0.13.11", risks: {}}]
  runs:
    - runbook: helm-login-unrestricted
      set: {pattern: '^https://charts\.test/'}
      approve: [restrict-login]
      manual: [change-source]
      outcome: resolved
      writes: []
      says: [all-repos]
