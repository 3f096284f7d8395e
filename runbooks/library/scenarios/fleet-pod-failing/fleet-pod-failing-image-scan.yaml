format: 1
title: An image scan finds only pre-releases, and the controller panics
installation: {fleet: 0.9.0}
management:
  objects:
    - kind: Pod
      metadata: {name: fleet-controller-*}
      status:
        containerStatuses:
          - name: fleet-controller
            ready: false
            restartCount: 12
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState: {terminated: {reason: Error, exitCode: 2, finishedAt: now-1m}}
  logs:
    - pod: fleet-controller-*
      previous: true
      lines:
        - 'panic: runtime error: invalid memory address or nil pointer dereference'
        - 'github.com/rancher/fleet/internal/cmd/controller/controllers/image.semverLatest({0x2a1c0e8, 0x1}, {0xc000a3e000, 0x2, 0x2})'
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller, cause: image-scan-panics}]
