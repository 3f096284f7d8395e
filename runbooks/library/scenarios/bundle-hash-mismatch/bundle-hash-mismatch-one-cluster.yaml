format: 1
title: One agent reports another hash, and the Bundle does not show it
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: cluster-fleet-default-edge-1-*}
      status:
        conditions:
          - {type: Deployed, status: "False", message: "content does not match hash got f23da3b1f30d71b2e7a4267935cb0bc499f5061836e9d40f06e43aea128405fe"}
expect:
  findings: [{runbook: bundle-hash-mismatch, target: cluster-fleet-default-edge-1-2733641a2282/shop-api}]
  runs: [{runbook: bundle-hash-mismatch, outcome: stopped, says: [not the one that the known bug gives]}]
