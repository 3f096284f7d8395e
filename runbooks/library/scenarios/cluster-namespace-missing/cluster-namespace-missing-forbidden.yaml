format: 1
title: Namespaces cannot be read, which does not make them missing
management: {forbid: [namespaces]}
expect:
  findings: []
  runs: [{runbook: cluster-namespace-missing, approve: [nudge-cluster], outcome: could-not-tell, writes: []}]
