format: 1
title: On a newer Fleet, a Bundle with Helm values stops at the cluster without a namespace
based_on: cluster-namespace-missing
installation: {fleet: 0.16.1}
management:
  objects: [{kind: Bundle, metadata: {name: shop-web}, spec: {helm: {values: {replicas: 2}}}}]
expect:
  findings: [{runbook: cluster-namespace-missing, target: fleet-default/edge-2, evidence: "Clusters that it blocks: edge-3"}]
  runs:
    - runbook: cluster-namespace-missing
      approve: [nudge-cluster, force-redeploy]
      outcome: resolved
      says: ["1 cluster: edge-3", if the Bundle has Helm values]
