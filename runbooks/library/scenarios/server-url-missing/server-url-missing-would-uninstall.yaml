format: 1
title: With the new address, an agent would find a BundleDeployment missing
based_on: server-url-missing
management:
  remove: [BundleDeployment/*-edge-1-*/shop-web]
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - runbook: server-url-missing
      targets: [fleet-default/edge-1]
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url]
      outcome: resolved
      says: [fleet-default/shop-web has no BundleDeployment]
