format: 1
title: The Git server has a certificate from a new company CA
page: shop stopped syncing during last night's maintenance of the Git server.
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: GitPolling
            status: "False"
            lastUpdateTime: now-5h
            message: >-
              Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack":
              tls: failed to verify certificate: x509: certificate signed by unknown authority
reactions:
  - when: {manual: trust-git-server}
    after: 20
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, spec: {caBundle: c2ltdWxhdGVkIENB}}]
  - when: {object: GitRepo/shop, field: spec.caBundle}
    after: 10
    management: {heal: [GitRepo/shop]}
expect:
  findings:
    - {runbook: repo-ca-untrusted, target: fleet-default/shop, confidence: confirmed}
  runs:
    - runbook: repo-ca-untrusted
      manual: [trust-git-server]
      outcome: resolved
      says: ["s_client -verify 9", "-connect git.example.com:443 -servername git.example.com", base64 <ca.pem]
      writes: []
drill:
  symptom: late
  decision: escalate
  because: The Git server's owners must give you the new CA. A certificate that you fetch yourself proves nothing.
  hints:
    - Read the condition GitPolling to its end.
    - Does the URL in the message belong to Git or to a chart?
