format: 1
title: cattle-cluster-agent runs Fleet's agent image
page: Rancher has shown edge-2 as unavailable for an hour. Its workloads are running.
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: Cluster.management.cattle.io
      metadata: {name: c-m-edge2}
      status:
        conditions:
          - {type: Ready, status: "False", message: Cluster agent is not connected, lastUpdateTime: now-1h}
          - {type: Connected, status: "False", lastUpdateTime: now-1h}
downstream:
  edge-2:
    objects:
      - kind: Deployment
        metadata: {name: cattle-cluster-agent}
        spec: {template: {spec: &wrong {containers: [{name: cluster-register, image: "rancher/fleet-agent:v0.9.5"}]}}}
        status: {availableReplicas: null, readyReplicas: null, unavailableReplicas: 1}
      - kind: Pod
        metadata: {name: cattle-cluster-agent-*}
        spec: *wrong
        status:
          conditions: [{type: Ready, status: "False"}]
          containerStatuses:
            - {name: cluster-register, ready: false, restartCount: 16, state: {waiting: {reason: CrashLoopBackOff}}}
    logs:
      - pod: cattle-cluster-agent-*
        previous: true
        lines: ["Error: --namespace or env NAMESPACE is required to be set", "Usage:", "  fleet-agent [flags]"]
reactions:
  - when: {on: edge-2, object: Deployment/cattle-cluster-agent, field: "spec.template.spec.containers[0].image"}
    if: [{field: "spec.template.spec.containers[0].image", equals: "rancher/rancher-agent:v2.8.5"}]
    after: 25
    management: {heal: [Cluster.management.cattle.io/c-m-edge2]}
    downstream:
      edge-2: {restore: [Pod/cattle-cluster-agent-*], heal: [Deployment/cattle-cluster-agent]}
expect:
  findings:
    - {runbook: cluster-agent-wrong-image, target: fleet-default/edge-2, confidence: confirmed, evidence: "fleet-agent:v0.9.5"}
  runs:
    - runbook: cluster-agent-wrong-image
      set: {image: "rancher/rancher-agent:v2.8.5"}
      approve: [set-image]
      outcome: resolved
      writes: [{step: set-image, object: Deployment/cattle-cluster-agent}]
    - runbook: cluster-agent-wrong-image
      set: {image: "rancher/rancher-agent:v2.8.50"}
      approve: [set-image]
      outcome: applied-not-resolved
      says: ["Rancher expects rancher/rancher-agent:v2.8.5"]
    - {runbook: cluster-agent-wrong-image, set: {image: "rancher/fleet-agent:v0.9.6"}, approve: [set-image], outcome: refused, writes: []}
    - {runbook: cluster-agent-wrong-image, targets: [fleet-default/edge-1], outcome: not-present}
drill:
  symptom: rancher
  decision: fix
  because: You can set the right image on the Deployment, through a context that reaches the cluster directly.
  hints:
    - Rancher and Fleet each have an agent there. Which one is down?
    - Which program prints that usage text?
