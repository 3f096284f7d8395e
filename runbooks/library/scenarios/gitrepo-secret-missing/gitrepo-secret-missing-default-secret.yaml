format: 1
title: The default Secret of a GitRepoRestriction is missing
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {clientSecretName: null}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: GitRepoRestriction
      metadata: {name: defaults, namespace: fleet-default}
      defaultClientSecretName: team-login
expect:
  findings: [{runbook: gitrepo-secret-missing, target: fleet-default/shop, evidence: team-login}]
