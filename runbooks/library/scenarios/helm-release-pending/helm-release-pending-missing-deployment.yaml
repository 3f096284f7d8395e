format: 1
title: A restart would uninstall another bundle
based_on: helm-release-pending
management:
  remove: ["BundleDeployment/*-edge-2-*/shop-api"]
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-release-pending
      approve: [restart-agent]
      writes: []
      outcome: stopped
      says:
        - "would uninstall those workloads"
