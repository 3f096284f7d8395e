format: 1
title: The kubeconfig of a new cluster is under the wrong key
installation: {rancher: none}
management:
  objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: new-kubeconfig, namespace: fleet-default}, stringData: {config: text}}
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {kubeConfigSecret: new-kubeconfig}
      status:
        agent: {lastSeen: null}
        agentDeployedGeneration: null
        conditions:
          - {type: Imported, status: "False", lastUpdateTime: now-10s, message: 'invalid configuration: no configuration has been provided'}
expect:
  findings: [{runbook: cluster-import-failed, target: fleet-default/edge-2, cause: key-missing, evidence: ever installed an agent}]
