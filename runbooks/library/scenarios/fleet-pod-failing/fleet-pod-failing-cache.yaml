format: 1
title: The controller cannot list the Bundles in time
management:
  objects:
    - kind: Pod
      metadata: {name: fleet-controller-*}
      status:
        containerStatuses:
          - name: fleet-controller
            ready: false
            restartCount: 57
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState: {terminated: {reason: Error, exitCode: 1, finishedAt: now-1m}}
  logs:
    - pod: fleet-controller-*
      previous: true
      lines: ['Error: failed to wait for bundle caches to sync: timed out waiting for cache to be synced for Kind *v1alpha1.Bundle']
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller, cause: cache-never-syncs}]
