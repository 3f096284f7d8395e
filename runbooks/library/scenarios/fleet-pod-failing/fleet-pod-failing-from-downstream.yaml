format: 1
title: The engineer starts on the cluster whose agent crashes
based_on: fleet-pod-failing
start_on: edge-2
expect:
  findings: [{runbook: fleet-pod-failing, target: edge-2, evidence: runs out of memory}]
