format: 1
title: The StatefulSet cannot be read, and its pod shows the same
based_on: agent-leader-election-panic
downstream:
  edge-1: {forbid: [statefulsets.apps]}
expect:
  findings:
    - {runbook: agent-leader-election-panic, target: fleet-default/edge-1, confidence: confirmed}
