format: 1
title: Started on the stuck cluster itself
based_on: agent-bootstrap-stuck
start_on: edge-2
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: edge-2}]
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      outcome: refused
      writes: []
      says: [Unauthorized, "--context MANAGEMENT --downstream-context edge-2"]
