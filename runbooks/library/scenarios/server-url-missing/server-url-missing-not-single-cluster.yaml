format: 1
title: Standalone Fleet needs no URL for local, even while its agent starts
installation: {rancher: none}
management:
  objects:
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - {kind: Cluster, metadata: {name: local, creationTimestamp: now-1m}, status: {agent!: {}}}
expect:
  findings: []
  runs: [{runbook: server-url-missing, outcome: not-present}]
