format: 1
title: Agents report every two hours by choice
management:
  objects:
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {agentCheckinInterval: 2h}}}
    - {kind: Cluster, metadata: {name: edge-2}, status: {agent: {lastSeen: now-3h}}}
expect: {findings: []}
drill:
  symptom: late
  decision: wait
  because: One agent last checked in three hours ago, but agentCheckinInterval in the ConfigMap fleet-controller is two hours. One missed check-in is no outage.
  hints:
    - When did each cluster last check in?
    - How often should they? Read the ConfigMap fleet-controller.
