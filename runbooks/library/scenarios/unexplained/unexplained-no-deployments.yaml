format: 1
title: A Bundle has targets, no BundleDeployments and no error
management:
  remove: [BundleDeployment/shop-api]
  objects: [{kind: Bundle, metadata: {name: shop-api}, status!: {}}]
expect:
  findings: [{runbook: unexplained, target: fleet-default/shop-api, evidence: has no BundleDeployment}]
  runs: [{runbook: unexplained, manual: [look-closer], outcome: unresolved}]
