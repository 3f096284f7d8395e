format: 1
title: The registry that stores Bundles has a private CA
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
              failed to perform "Exists" on destination: Head "https://registry.example.com/v2/fleet/s-12b15fa6/manifests/latest":
              tls: failed to verify certificate: x509: certificate signed by unknown authority
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop, cause: oci-storage-ca-ignored}]
