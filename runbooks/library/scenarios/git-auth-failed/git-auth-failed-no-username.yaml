format: 1
title: A Secret holds only a token
based_on: git-auth-failed
installation: {fleet: 0.13.3}
management:
  remove: [Secret/shop-git]
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: shop-git, namespace: fleet-default}
      type: kubernetes.io/basic-auth
      stringData: {password: simulated}
expect:
  findings: [{runbook: git-auth-failed, target: fleet-default/shop, cause: token-without-username}]
