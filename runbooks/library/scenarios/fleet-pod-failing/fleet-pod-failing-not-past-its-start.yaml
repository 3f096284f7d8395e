format: 1
title: The controller crashed until its CRDs came, and has run since
management:
  objects:
    - kind: Pod
      metadata: {name: fleet-controller-*}
      status:
        containerStatuses:
          - name: fleet-controller
            restartCount: 3
            state: {running: {startedAt: now-3m}}
            lastState: {terminated: {exitCode: 1, reason: Error, startedAt: now-201s, finishedAt: now-200s}}
expect:
  findings: []
