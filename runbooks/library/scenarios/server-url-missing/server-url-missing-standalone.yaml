format: 1
title: Standalone Fleet gets its first downstream cluster, and has no apiServerURL
installation: {fleet: 0.16.1, rancher: none}
contexts: []
management:
  objects:
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - kind: Cluster
      metadata: {name: edge-1}
      status: {agent!: {}, agentDeployedGeneration: null, apiServerURL: null}
reactions:
  - when: {manual: upgrade-fleet}
    after: 30
    management: {restore: [ConfigMap/fleet-controller], heal: [Cluster/edge-1]}
expect:
  findings: [{runbook: server-url-missing, target: fleet-default/edge-1}]
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://api.example.com:6443"}
      manual: [upgrade-fleet]
      outcome: resolved
      writes: []
      says: ["--set apiServerURL=https://api.example.com:6443"]
