format: 1
title: The job failed while the Git server was down, and only its log says so
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f
        gitJobStatus: Failed
        conditions: [{type: Stalled, status: "True", lastUpdateTime: now-1h, message: "Job Failed. failed: 3/1"}]
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-4f1c2
        namespace: fleet-default
        ownerReferences: [{apiVersion: gitjob.cattle.io/v1, kind: GitJob, name: shop, uid: gitjob-1}]
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet-agent:v0.9.5"}]}}}
      status: {conditions: [{type: Failed, status: "True"}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: shop-4f1c2-x7k2p, namespace: fleet-default, labels: {job-name: shop-4f1c2}}
      spec: {containers: [{name: fleet, image: "rancher/fleet-agent:v0.9.5"}]}
      status:
        phase: Failed
        containerStatuses: [{name: fleet, ready: false, state: {terminated: {exitCode: 1, reason: Error}}}]
  logs:
    - pod: shop-4f1c2-x7k2p
      age: 1h
      lines: ['level=fatal msg="dial tcp 192.0.2.7:443: connect: connection refused"']
reactions:
  - {use: force-sync, for: shop}
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - runbook: git-job-failed
      manual: [mend-cause]
      approve: [force-sync]
      outcome: resolved
      says: [connection refused]
      writes: [{step: force-sync, object: GitRepo/shop, fields: {spec.forceSyncGeneration: 1}}]
