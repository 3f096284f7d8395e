format: 1
title: BundleDeployments cannot be read, so a redeploy cannot be shown to be safe
based_on: agent-bootstrap-stuck
management: {forbid: [bundledeployments.fleet.cattle.io]}
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2}]
  runs:
    - {runbook: agent-bootstrap-stuck, approve: [force-redeploy], outcome: refused, writes: [], says: [Nothing is written on a guess]}
