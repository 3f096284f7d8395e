format: 1
title: Fleet 0.3 cannot reach a cluster to install its agent
installation: {fleet: 0.3.5}
contexts: []
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-3}
      status:
        agent!: {}
        agentDeployedGeneration: null
        conditions:
          - type: Imported
            status: "False"
            lastUpdateTime: now-1m
            message: >-
              Get "https://rancher.example.com/k8s/clusters/c-m-edge3/version?timeout=15s": net/http: request
              canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)
reactions:
  - {when: {manual: open-import-path}, after: 400, management: {heal: [Cluster/edge-3]}}
expect:
  findings: [{runbook: agent-cannot-reach-manager, target: fleet-default/edge-3, confidence: confirmed, evidence: to install the agent}]
  runs:
    - {runbook: agent-cannot-reach-manager, manual: [open-import-path], outcome: resolved, path: [check-import, open-import-path], says: [noProxy]}
