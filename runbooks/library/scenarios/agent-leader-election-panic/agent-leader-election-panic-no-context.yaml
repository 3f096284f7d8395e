format: 1
title: Without a context the crash is only a guess, and can still be fixed
based_on: agent-leader-election-panic
contexts: []
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-1}]
  runs:
    - {runbook: agent-leader-election-panic, approve: [force-redeploy], outcome: resolved, says: [Could not check the agent's StatefulSet]}
