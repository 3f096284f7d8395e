format: 1
title: The job waits for a CA Secret that Fleet never creates
installation: {fleet: 0.10.1}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {caBundle: LS0tLS1CRUdJTg==}
      status: {commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f, gitJobStatus: InProgress}
expect:
  findings: [{runbook: gitrepo-not-syncing, target: fleet-default/shop, cause: ca-secret-not-created}]
