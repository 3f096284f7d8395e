format: 1
title: The token in a cluster's kubeconfig was revoked
page: A redeploy of the agent of edge-2 has done nothing.
installation: {rancher: none}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        conditions:
          - {type: Imported, status: "False", lastUpdateTime: now-10s, message: the server has asked for the client to provide credentials}
reactions:
  - when: {manual: replace-kubeconfig}
    after: 60
    management: {heal: [Cluster/edge-2]}
expect:
  findings: [{runbook: cluster-import-failed, target: fleet-default/edge-2, cause: credential-rejected}]
  runs:
    - {runbook: cluster-import-failed, manual: [replace-kubeconfig], writes: [], outcome: resolved, says: [--from-file=value]}
drill:
  symptom: unready
  decision: [fix, escalate]
  because: You can replace the kubeconfig, but its new credential may have to come from the cluster's owner.
  hints:
    - Which of the Cluster's conditions is False?
    - Which credential does Fleet use to install an agent?
