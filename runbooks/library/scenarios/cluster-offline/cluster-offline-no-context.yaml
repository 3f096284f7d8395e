format: 1
title: A silent agent cannot be checked, and a redeploy does not bring it back
based_on: cluster-offline
installation: {fleet: 0.12.4}
contexts: []
reactions: []
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  runs:
    - {runbook: cluster-offline, approve: [force-redeploy], outcome: applied-not-resolved, says: [Could not check the downstream cluster]}
