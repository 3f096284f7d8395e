format: 1
title: A restore in place turns the check-ins back, and the agents have not reported again yet
management:
  objects:
    - {apiVersion: resources.cattle.io/v1, kind: Restore, metadata: {name: rollback, creationTimestamp: now-4m}}
    - {kind: Cluster, metadata: {name: edge-*, namespace: fleet-default}, status: {agent: {lastSeen: now-20m}}}
expect:
  findings: []
