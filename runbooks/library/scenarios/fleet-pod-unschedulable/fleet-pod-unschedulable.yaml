format: 1
title: Every node of a cluster is tainted
page: edge-3 has had no deployments since its nodes were replaced.
installation: {fleet: 0.16.1, rancher: none}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-3}
      spec: {agentTolerations: [{key: example.com/spot, operator: Exists}]}
      status: {agent: {lastSeen: now-4h}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status: &waiting
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "WaitApplied(1) [Cluster fleet-default/edge-3]"}]
    - {kind: GitRepo, metadata: {name: shop}, status: *waiting}
downstream:
  edge-3:
    objects:
      - apiVersion: v1
        kind: Node
        metadata: {name: node-1}
        spec:
          taints:
            - {key: example.com/spot, effect: NoSchedule}
            - {key: dedicated, value: apps, effect: NoSchedule}
      - apiVersion: v1
        kind: Node
        metadata: {name: node-2}
        spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]}
      - kind: Pod
        metadata: {name: fleet-agent-*, creationTimestamp: now-4h}
        spec: {nodeName: null, tolerations: [{key: example.com/spot, operator: Exists}]}
        status!:
          phase: Pending
          conditions:
            - type: PodScheduled
              status: "False"
              reason: Unschedulable
              message: "0/2 nodes are available: 2 node(s) had untolerated taint(s). preemption: 0/2 nodes are available."
    logs: [{pod: fleet-agent-*, replace: true, lines: []}]
reactions:
  - when: {object: Cluster/edge-3, field: spec.agentTolerations}
    if: [{field: "spec.agentTolerations[1].key", equals: dedicated}]
    after: 70
    management: {heal: [Cluster/edge-3, BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
    downstream:
      edge-3: {restore: [Pod/fleet-agent-*]}
expect:
  findings:
    - {runbook: fleet-pod-unschedulable, target: fleet-default/edge-3, confidence: confirmed, evidence: untolerated taint}
  unchecked: []
  runs:
    - runbook: fleet-pod-unschedulable
      set: {taint: dedicated}
      approve: [tolerate]
      outcome: resolved
      path: [check-pods, check-taints, check-owner, choose-taint, tolerate]
      writes:
        - step: tolerate
          object: Cluster/edge-3
          fields:
            spec.agentTolerations: [{key: example.com/spot, operator: Exists}, {key: dedicated, operator: Exists}]
    - runbook: fleet-pod-unschedulable
      set: {taint: node.kubernetes.io/unreachable}
      approve: [tolerate]
      outcome: stopped
      writes: []
drill:
  symptom: late
  decision: fix
  because: You can give the agent a toleration in the Cluster.
  hints:
    - Find the cluster that has stopped checking in, and look at its agent's pod.
    - The pod has no log. Read its conditions, and then the nodes.
