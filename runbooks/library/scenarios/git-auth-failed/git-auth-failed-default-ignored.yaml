format: 1
title: The default Secret of a restriction is not used
based_on: git-auth-failed
installation: {fleet: 0.11.0}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {clientSecretName: null}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: GitRepoRestriction
      metadata: {name: team, namespace: fleet-default}
      defaultClientSecretName: shop-git
expect:
  findings: [{runbook: git-auth-failed, target: fleet-default/shop, cause: default-secret-ignored}]
