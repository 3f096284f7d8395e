format: 1
title: A controller and a cleanup job are Pending, and a newer pod may yet get a node
installation: {fleet: 0.10.4}
management:
  objects:
    - {apiVersion: v1, kind: Node, metadata: {name: node-1}, spec: {taints: [{key: CriticalAddonsOnly, effect: NoExecute}]}}
    - kind: Pod
      metadata: {name: gitjob-*}
      status!: &pending
        phase: Pending
        conditions:
          - {type: PodScheduled, status: "False", message: "0/1 nodes are available: 1 node(s) had taint {CriticalAddonsOnly: }, that the pod didn't tolerate."}
    - like: Pod/fleet-controller-5d8f7c-abcde
      metadata: {name: fleet-controller-6e9a8d-fghij, creationTimestamp: now-10s}
      status!: *pending
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: fleet-cleanup-clusterregistrations, namespace: cattle-fleet-system}
      spec: {template: {metadata: {labels: {app: fleet-job}}}}
      status: {active: 1, failed: 1}
    - apiVersion: v1
      kind: Pod
      metadata:
        name: fleet-cleanup-clusterregistrations-q8m4z
        namespace: cattle-fleet-system
        labels: {app: fleet-job, job-name: fleet-cleanup-clusterregistrations}
      status: *pending
reactions:
  - when: {manual: add-toleration}
    after: 60
    management: {heal: [Pod/gitjob-*], remove: [Job/fleet-cleanup-*, Pod/fleet-cleanup-*]}
expect:
  findings:
    - {runbook: fleet-pod-unschedulable, target: cattle-fleet-system/gitjob}
    - {runbook: fleet-pod-unschedulable, target: cattle-fleet-system/fleet-cleanup-clusterregistrations, cause: chart-job-gets-no-tolerations}
  runs:
    - {runbook: fleet-pod-unschedulable, manual: [add-toleration], outcome: resolved, says: [the value fleet of Rancher's own Helm chart, can overwrite it, CriticalAddonsOnly]}
