format: 1
title: An agent with more memory would come back and uninstall a workload
based_on: fleet-pod-failing
management: {remove: [BundleDeployment/*-edge-2-*/shop-api]}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-2}]
  runs:
    - {runbook: fleet-pod-failing, set: {memory_limit: 1Gi}, approve: [raise-limit], outcome: refused, writes: [], says: [fleet-default/shop-api]}
