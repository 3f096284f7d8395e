format: 1
title: The CA was replaced, and only the job still fails
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        gitJobStatus: Failed
        conditions:
          - type: Stalled
            status: "True"
            lastUpdateTime: now-1h
            message: >-
              failed to clone repo: x509: certificate signed by unknown authority
    - apiVersion: v1
      kind: Secret
      metadata:
        name: shop-cabundle
        namespace: fleet-default
        ownerReferences: [{apiVersion: fleet.cattle.io/v1alpha1, kind: GitRepo, name: shop, uid: gitrepo-1}]
      stringData: {additional-ca.crt: simulated old CA}
expect:
  findings: [{runbook: repo-ca-untrusted, target: fleet-default/shop, cause: job-keeps-old-ca}]
