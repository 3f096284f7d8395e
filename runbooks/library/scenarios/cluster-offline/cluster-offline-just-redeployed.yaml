format: 1
title: An agent was redeployed a moment ago, with the token of an earlier import
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1}
      status:
        agent!: {namespace: ""}
        display: {state: WaitCheckIn}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: ClusterRegistrationToken
      metadata: {name: import-token-edge-1, namespace: fleet-default, creationTimestamp: now-2h}
      spec: {ttl: 12h0m0s}
      status: {expires: now+10h, secretName: import-token-edge-1}
downstream:
  edge-1:
    remove: [Secret/fleet-agent]
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: fleet-agent-bootstrap, namespace: cattle-fleet-system, creationTimestamp: now-20s}
        stringData: {token: simulated-import-token}
expect:
  findings: []
