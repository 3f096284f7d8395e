format: 1
title: A cluster is active in Rancher, and has no kubeconfig and no Fleet Cluster
page: The new cluster edge-4 is active in Rancher. Nothing has been deployed there, and no error is shown.
management:
  objects:
    - like: Cluster.management.cattle.io/c-m-edge3
      metadata: {name: c-m-edge4}
      spec: {displayName: edge-4}
    - apiVersion: provisioning.cattle.io/v1
      kind: Cluster
      metadata: {name: edge-4, namespace: fleet-default}
      status:
        clusterName: c-m-edge4
        conditions: [{type: Created, status: "False", message: "server url is missing, can't generate kubeconfig for fleet import cluster"}]
    - {apiVersion: management.cattle.io/v3, kind: Setting, metadata: {name: internal-server-url}, value: ""}
reactions:
  - when: {manual: restore-link}
    after: 20
    management:
      objects:
        - {kind: Setting, metadata: {name: internal-server-url}, value: "https://10.43.0.9"}
        - like: Cluster/edge-3
          metadata: {name: edge-4, labels: {management.cattle.io/cluster-name: c-m-edge4}}
expect:
  findings:
    - {runbook: rancher-cluster-unlinked, target: c-m-edge4, cause: internal-url-empty, evidence: server url is missing}
  runs:
    - {runbook: rancher-cluster-unlinked, targets: [edge-4], manual: [restore-link], outcome: resolved, writes: []}
drill:
  symptom: missing
  decision: [fix, escalate]
  because: The fault is in Rancher's own setup. You can repair it there, or call Rancher's owners.
  hints:
    - Does Fleet have a Cluster for edge-4?
    - What does Rancher's provisioning Cluster say about it?
