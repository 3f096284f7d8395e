format: 1
title: The mismatch is in the Secret that holds a deployment's values
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-40m
            message: "targeting error: retrying, hash mismatch between secret and bundledeployment: actual 1a2b != expected 3c4d"
expect:
  findings: [{runbook: options-secret-out-of-sync, target: fleet-default/shop-web}]
  runs: [{runbook: bundle-hash-mismatch, outcome: not-present}]
