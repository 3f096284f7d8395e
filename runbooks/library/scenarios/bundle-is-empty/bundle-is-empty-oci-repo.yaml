format: 1
title: A fleet.yaml names an OCI chart as a HelmOp would
based_on: bundle-is-empty
management:
  objects:
    - {kind: Bundle, metadata: {name: shop-web}, spec: {helm: {repo: "oci://registry.example.com/charts/web"}}}
expect:
  findings: [{runbook: bundle-is-empty, target: fleet-default/shop-web, cause: oci-repo-ignored}]
