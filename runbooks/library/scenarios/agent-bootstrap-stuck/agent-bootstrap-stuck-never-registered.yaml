format: 1
title: A cluster that never had an agent has nothing to lose, and nothing reacts
based_on: agent-bootstrap-stuck
management:
  remove: [ClusterRegistration/request-edge-2, BundleDeployment/cluster-fleet-default-edge-2-*/*]
reactions: []
expect:
  findings: [{runbook: agent-bootstrap-stuck, target: fleet-default/edge-2}]
  runs:
    - runbook: agent-bootstrap-stuck
      approve: [force-redeploy]
      outcome: applied-not-resolved
      writes: [{step: force-redeploy, object: Cluster/edge-2}]
