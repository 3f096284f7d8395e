format: 1
title: A kubeconfig leads to the management cluster, and the agent was installed there
contexts: []
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-2}, status: {agent: {lastSeen: null}}}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: fleet-agent, namespace: cattle-fleet-system}
      data: {config: '{"clientID": "clientid-edge-2"}'}
reactions:
  - when: {manual: correct-kubeconfig}
    after: 60
    management: {heal: [Cluster/edge-2]}
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2, cause: agent-on-manager}]
  runs:
    - {runbook: cluster-offline, manual: [correct-kubeconfig], writes: [], outcome: resolved, says: [/k8s/clusters/]}
