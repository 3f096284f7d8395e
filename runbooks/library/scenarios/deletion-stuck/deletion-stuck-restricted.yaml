format: 1
title: A GitRepo that a restriction forbids cannot be deleted
installation: {fleet: 0.11.0}
management:
  objects:
    - kind: GitRepo
      metadata: {name: platform, deletionTimestamp: now-2h}
      status:
        conditions:
          - type: Accepted
            status: "False"
            message: empty targetNamespace denied, because allowedTargetNamespaces restriction is present
            lastUpdateTime: now-3h
reactions:
  - when: {manual: pass-restriction}
    after: 10
    management: {remove: [GitRepo/platform, Bundle/platform-*, BundleDeployment/platform-*]}
expect:
  findings: [{runbook: deletion-stuck, target: fleet-default/platform, cause: restriction-blocks-deletion}]
  runs:
    - {runbook: deletion-stuck, manual: [pass-restriction], outcome: resolved, path: [check-finalizers, pass-restriction], writes: []}
