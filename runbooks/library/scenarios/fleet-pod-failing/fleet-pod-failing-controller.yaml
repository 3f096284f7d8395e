format: 1
title: gitjob keeps losing its Lease, and no repository is polled
management:
  objects:
    - {kind: Deployment, metadata: {name: gitjob}, status: {readyReplicas: null, availableReplicas: null}}
    - kind: Pod
      metadata: {name: gitjob-*}
      status:
        conditions: [{type: Ready, status: "False"}]
        containerStatuses:
          - name: gitjob
            ready: false
            restartCount: 12
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState: {terminated: {reason: Error, exitCode: 1, startedAt: now-3m, finishedAt: now-2m}}
    - {kind: GitRepo, metadata: {name: "*"}, status: {lastPollingTriggered: now-1h}}
  logs:
    - {pod: gitjob-*, previous: true, age: 2m, lines: ['{"level":"error","msg":"problem running manager","error":"leader election lost"}']}
reactions:
  - {when: {manual: read-crash}, after: 60, management: {heal: [Pod/gitjob-*, Deployment/gitjob, GitRepo/*]}}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/gitjob, evidence: keeps exiting}]
  runs:
    - {runbook: fleet-pod-failing, manual: [read-crash], outcome: resolved, says: [could not renew its Lease]}
