format: 1
title: Agents report every two hours by choice
management:
  objects:
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {agentCheckinInterval: 2h}}}
    - {kind: Cluster, metadata: {name: edge-2}, status: {agent: {lastSeen: now-3h}}}
expect: {findings: []}
