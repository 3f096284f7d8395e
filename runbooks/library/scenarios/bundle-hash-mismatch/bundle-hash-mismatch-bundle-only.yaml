format: 1
title: The BundleDeployments cannot be read, and the Bundle quotes their error
management:
  forbid: [bundledeployments.fleet.cattle.io]
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", message: "ErrApplied(1) [Cluster fleet-default/edge-2: content does not match hash got 9f2c, expected 41aa]"}
expect:
  findings:
    - {runbook: bundle-hash-mismatch, target: fleet-default/shop-web, confidence: likely}
