format: 1
title: An agent under Rancher checks in between its crashes
downstream:
  edge-1:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-*}
        spec: {containers: [{name: fleet-agent, resources: {limits: {memory: 200M}}}]}
        status:
          containerStatuses:
            - name: fleet-agent
              restartCount: 9
              lastState: {terminated: {reason: OOMKilled, exitCode: 137, startedAt: now-16m, finishedAt: now-4m}}
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/edge-1, evidence: runs out of memory}]
  runs:
    - {runbook: fleet-pod-failing, approve: [raise-limit], outcome: stopped, path: [check-pods, check-owner, give-memory], writes: [], says: [definition in Rancher]}
