format: 1
title: An agent that came back now would uninstall a workload
based_on: fleet-pod-unschedulable
management: {remove: [BundleDeployment/*-edge-3-*/shop-api]}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/edge-3}]
  runs:
    - {runbook: fleet-pod-unschedulable, set: {taint: dedicated}, approve: [tolerate], outcome: refused, writes: [], says: [fleet-default/shop-api]}
