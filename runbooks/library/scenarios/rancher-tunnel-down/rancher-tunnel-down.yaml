format: 1
title: Rancher's agent was scaled to zero, and Fleet's agent still checks in
page: Rancher shows edge-2 as unavailable. The team asks whether tonight's release will reach it.
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge2}
      status:
        conditions:
          - {type: Connected, status: "False", lastUpdateTime: now-40m}
          - {type: Ready, status: "False", reason: Disconnected, message: Cluster agent is not connected, lastUpdateTime: now-40m}
downstream:
  edge-2:
    remove: [Pod/cattle-cluster-agent-*]
    objects: [{kind: Deployment, metadata: {name: cattle-cluster-agent}, spec: {replicas: 0}, status!: {}}]
reactions:
  - when: {manual: restore-tunnel}
    after: 40
    management: {restore: [Cluster.management.cattle.io/c-m-edge2]}
    downstream: {edge-2: {restore: [Deployment/cattle-cluster-agent, Pod/cattle-cluster-agent-*]}}
expect:
  findings:
    - {runbook: rancher-tunnel-down, target: fleet-default/edge-2, confidence: confirmed, cause: scaled-to-zero, evidence: Fleet still deploys}
  runs:
    - {runbook: rancher-tunnel-down, manual: [restore-tunnel], outcome: resolved, writes: [], says: [Do not redeploy]}
drill:
  symptom: rancher
  decision: fix
  because: You can scale cattle-cluster-agent up again, through a context that reaches the cluster directly.
  hints:
    - When did Fleet's agent last check in?
    - Two agents run on that cluster. Which one does Rancher's UI depend on?
