format: 1
title: Another repository has no Bundles, so a starting agent would uninstall it
based_on: helm-release-pending
management:
  remove: [Bundle/platform-monitoring, BundleDeployment/platform-monitoring]
expect:
  findings:
    - {runbook: helm-release-pending, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}
    - {runbook: gitrepo-not-syncing, target: fleet-default/platform}
  runs:
    - {runbook: helm-release-pending, approve: [restart-agent], outcome: stopped, writes: [], says: [fleet-default/platform]}
