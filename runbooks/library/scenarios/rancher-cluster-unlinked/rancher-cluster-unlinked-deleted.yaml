format: 1
title: Only the Fleet Cluster is missing
based_on: rancher-cluster-unlinked
management:
  objects:
    - {kind: Setting, metadata: {name: internal-server-url}, value: "https://10.43.0.9"}
    - kind: Cluster.provisioning.cattle.io
      metadata: {name: edge-4}
      status: {clientSecretName: edge-4-kubeconfig, conditions!: [{type: Created, status: "True"}]}
expect:
  findings: [{runbook: rancher-cluster-unlinked, target: c-m-edge4, cause: fleet-cluster-missing}]
