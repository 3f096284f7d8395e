format: 1
title: The namespace comes back empty
based_on: cluster-namespace-missing
reactions:
  - when: {object: Cluster/edge-2, field: metadata.annotations}
    management: {restore: [Namespace/cluster-fleet-default-edge-2-*]}
expect:
  findings: [{runbook: cluster-namespace-missing, target: fleet-default/edge-2}]
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster, force-redeploy]
      outcome: applied-not-resolved
      writes: [{step: nudge-cluster, object: Cluster/edge-2}]
