format: 1
title: Restarts are old or rare, and a new pod is still pulling
management:
  objects:
    - kind: Pod
      metadata: {name: fleet-controller-*}
      status:
        containerStatuses:
          - {name: fleet-controller, restartCount: 40, lastState: {terminated: {reason: OOMKilled, exitCode: 137, startedAt: now-49h, finishedAt: now-2930m}}}
          - {name: fleet-cleanup, restartCount: 5, lastState: {terminated: {reason: Error, exitCode: 1, startedAt: now-2d, finishedAt: now-2m}}}
    - like: Pod/gitjob-5d8f7c-abcde
      metadata: {name: gitjob-6e9a8d-fghij, creationTimestamp: now-30s}
      status:
        containerStatuses: [{name: gitjob, ready: false, state: {waiting: {reason: ErrImagePull}}}]
expect: {findings: []}
