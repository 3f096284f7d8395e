format: 1
title: The old address comes back, and Fleet does not take up the redeploy that waits
installation: {fleet: 0.16.1}
management:
  objects:
    - {kind: Setting, metadata: {name: server-url}, value: ""}
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - {kind: Cluster, metadata: {name: edge-1}, spec: {redeployAgentGeneration: 1}, status: {agent: {lastSeen: now-2h}}}
downstream:
  edge-1: {remove: [Deployment/fleet-agent, Pod/fleet-agent-*]}
reactions:
  - when: {object: Setting/server-url, field: value}
    after: 10
    management:
      objects: [{kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: $value}}}]
  - when: {object: Cluster/edge-1, field: "metadata.annotations[fleetmedic/import-restarted]"}
    after: 5
    management: {heal: [Cluster/edge-1]}
    downstream: {edge-1: {restore: [Deployment/fleet-agent, Pod/fleet-agent-*]}}
expect:
  findings: [{runbook: server-url-missing, target: fleet-default/edge-1}]
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url, restart-import]
      outcome: resolved
      writes: [{step: set-server-url, object: Setting/server-url}, {step: restart-import, object: Cluster/edge-1}]
