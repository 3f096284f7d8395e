format: 1
title: A git job of an old Fleet does not tolerate what the controllers do
based_on: fleet-pod-unschedulable-git-job
installation: {fleet: 0.11.5}
management:
  objects:
    - {apiVersion: v1, kind: Node, metadata: {name: node-1}, spec: {taints: [{key: dedicated, value: "true", effect: NoSchedule}]}}
    - kind: Pod
      metadata: {name: shop-4f2a1-x7k2p}
      status:
        conditions:
          - {type: PodScheduled, message: "0/1 nodes are available: 1 node(s) had untolerated taint {dedicated: true}."}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/shop, cause: git-job-gets-no-tolerations}]
