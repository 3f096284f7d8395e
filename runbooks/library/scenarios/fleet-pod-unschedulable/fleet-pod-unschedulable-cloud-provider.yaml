format: 1
title: A git job waits for the cloud provider that it should install
based_on: fleet-pod-unschedulable-git-job
installation: {fleet: 0.10.2}
management:
  objects:
    - {apiVersion: v1, kind: Node, metadata: {name: node-1}, spec: {taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule}]}}
    - kind: Pod
      metadata: {name: shop-4f2a1-x7k2p}
      status:
        conditions:
          - {type: PodScheduled, message: "0/1 nodes are available: 1 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized: true}."}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/shop, cause: git-job-waits-for-cloud-provider}]
