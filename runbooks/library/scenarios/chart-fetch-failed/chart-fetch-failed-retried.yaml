format: 1
title: Fleet 0.9 replaces the failed job again and again, and only gitjob logs why
installation: {fleet: 0.9.0}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status: {commit: 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f, gitJobStatus: InProgress}
    - apiVersion: batch/v1
      kind: Job
      metadata:
        name: shop-4f1c2
        namespace: fleet-default
        creationTimestamp: now-5s
        ownerReferences: [{apiVersion: gitjob.cattle.io/v1, kind: GitJob, name: shop, uid: gitjob-1}]
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: fleet, image: "rancher/fleet:v0.9.0"}]}}}
      status: {active: 1}
  logs:
    - pod: gitjob-*
      lines:
        - 'level=info msg="Deleting failed job to trigger retry fleet-default/shop-4f1c2 due to: level=fatal msg=\"no chart name found\"\n"'
        - 'level=info msg="Deleting failed job to trigger retry other/shop-4f1c2 due to: level=fatal msg=\"authentication required\"\n"'
expect:
  findings: [{runbook: chart-fetch-failed, target: fleet-default/shop, evidence: no chart name found}]
  runs:
    - {runbook: chart-fetch-failed, outcome: stopped, says: [The chart's name is wrong]}
    - {runbook: git-job-failed, outcome: handed-over, says: [chart-fetch-failed]}
