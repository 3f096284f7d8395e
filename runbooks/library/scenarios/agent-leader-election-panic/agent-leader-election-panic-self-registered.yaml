format: 1
title: An agent that registered itself was upgraded with --reuse-values, and pinned by digest
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-1}, spec: {kubeConfigSecret: null}, status: {agent: {lastSeen: now-2h}}}
downstream:
  edge-1:
    objects:
      - kind: Deployment
        metadata: {name: fleet-agent}
        spec:
          template:
            spec:
              containers:
                - name: fleet-agent
                  image: rancher/fleet-agent@sha256:0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f
                  env!: [{name: CHECKIN_INTERVAL, value: 15m}]
        status: {availableReplicas: null}
    logs:
      - {pod: fleet-agent-*, lines: [environment variable CATTLE_ELECTION_LEASE_DURATION not set]}
reactions:
  - when: {manual: upgrade-agent}
    after: 40
    management: {heal: [Cluster/edge-1]}
    downstream:
      edge-1: {restore: [Deployment/fleet-agent, Pod/fleet-agent-*]}
expect:
  findings: [{runbook: agent-leader-election-panic, target: fleet-default/edge-1, evidence: LEASE_DURATION not set}]
  runs:
    - runbook: agent-leader-election-panic
      approve: [force-redeploy]
      manual: [upgrade-agent]
      outcome: resolved
      writes: []
      says: [ClusterRegistrationToken, --reset-then-reuse-values]
