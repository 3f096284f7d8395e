format: 1
title: The local agent of an old standalone Fleet does not tolerate what the controllers do
installation: {fleet: 0.11.5, rancher: none}
management:
  objects:
    - {apiVersion: v1, kind: Node, metadata: {name: node-1}, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
    - {kind: Cluster, metadata: {name: local}, status: {agent: {lastSeen: now-3h}}}
    - kind: Pod
      metadata: {name: fleet-agent-0}
      status!:
        phase: Pending
        conditions:
          - {type: PodScheduled, status: "False", message: "0/1 nodes are available: 1 node(s) had untolerated taint {dedicated: }."}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-local/local, cause: local-agent-gets-no-tolerations}]
