format: 1
title: The new CA fixes polling, while the job keeps its copy of the old one
based_on: repo-ca-untrusted
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata:
        name: shop-cabundle
        namespace: fleet-default
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: gitrepo-1}]
      stringData: {additional-ca.crt: simulated old CA}
reactions:
  - when: {manual: trust-git-server}
    after: 20
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status:
            gitJobStatus: Failed
            conditions:
              - {type: GitPolling, status: "True", message: null, lastUpdateTime: now}
              - {type: Stalled, status: "True", lastUpdateTime: now, message: "failed to clone repo: x509: certificate signed by unknown authority"}
  - when: {manual: drop-old-copy}
    management: {remove: [Secret/shop-cabundle]}
  - {use: force-sync, for: shop, if: [{object: Secret/shop-cabundle, is: unset}]}
expect:
  findings: [{runbook: repo-ca-untrusted, target: fleet-default/shop}]
  runs:
    - runbook: repo-ca-untrusted
      manual: [trust-git-server, drop-old-copy]
      approve: [retry-job]
      outcome: resolved
      says: [delete secret shop-cabundle]
