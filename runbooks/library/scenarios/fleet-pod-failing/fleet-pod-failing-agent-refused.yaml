format: 1
title: A new Pod Security level refuses the agent's pod
management:
  objects: [{kind: Cluster, metadata: {name: edge-2}, status: {agent: {lastSeen: now-2h}}}]
downstream:
  edge-2:
    remove: [Pod/fleet-agent-*]
    objects:
      - kind: Deployment
        metadata: {name: fleet-agent}
        status:
          availableReplicas: null
          conditions:
            - {type: ReplicaFailure, status: "True", message: 'pods "fleet-agent-5d8f7c-x7k2p" is forbidden: violates PodSecurity "restricted:latest"'}
reactions:
  - when: {manual: admit-agent}
    after: 60
    management: {heal: [Cluster/edge-2]}
    downstream: {edge-2: {restore: [Deployment/fleet-agent, Pod/fleet-agent-*]}}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-2, cause: agent-pod-security, evidence: restricted}]
  runs: [{runbook: fleet-pod-failing, manual: [admit-agent], outcome: resolved, writes: []}]
