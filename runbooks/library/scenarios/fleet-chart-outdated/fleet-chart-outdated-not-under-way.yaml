format: 1
title: A Setting has just changed, and Helm is passing it on
management:
  objects:
    - {kind: Setting, metadata: {name: cacerts}, value: another simulated CA}
    - apiVersion: v1
      kind: Pod
      metadata:
        name: helm-operation-x7k2p
        namespace: cattle-system
        creationTimestamp: now-1m
        labels: {pod-impersonation.cattle.io/token: simulated}
      spec: {containers: [{name: helm, image: "rancher/shell:v0.5.0"}]}
      status: {phase: Running, containerStatuses: [{name: helm, ready: false, state: {running: {startedAt: now-1m}}}]}
expect:
  findings: []
