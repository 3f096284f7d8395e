format: 1
title: The token in the Cluster's kubeconfig has been revoked, so a redeploy cannot start
based_on: cluster-offline
reactions:
  - when: {object: Cluster/edge-2, field: spec.redeployAgentGeneration}
    after: 1
    management:
      objects:
        - kind: Cluster
          metadata: {name: edge-2}
          status:
            conditions:
              - {type: Imported, status: "False", reason: Error, lastUpdateTime: now, message: the server has asked for the client to provide credentials}
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  runs:
    - runbook: cluster-offline
      approve: [force-redeploy]
      outcome: applied-not-resolved
      says:
        - "Cluster edge-2 has Imported=False: the server has asked"
        - Waiting cannot help
        - fleet-default/edge-2-kubeconfig
        - waiting for shop-web
