format: 1
title: Rancher in Docker, with local waiting for the server URL
page: Rancher was started in Docker five minutes ago. Nothing deploys to local.
installation: {fleet: 0.13.0, rancher: docker}
management:
  remove: [Deployment/fleet-agent, Pod/fleet-agent-*, Secret/fleet-agent, ClusterRegistration/request-local]
  objects:
    - {kind: Setting, metadata: {name: server-url}, value: ""}
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - kind: Cluster
      metadata: {name: local, namespace: fleet-local, creationTimestamp: now-5m}
      status: {agent!: {}, agentDeployedGeneration: null, apiServerURL: null, display: {state: WaitCheckIn}}
reactions:
  - when: {manual: recreate-container}
    management:
      objects: [{kind: Setting, metadata: {name: server-url}, value: "https://rancher.example.com", source: env}]
  - when: {object: Setting/server-url, field: value, equals: "https://rancher.example.com"}
    after: 40
    management:
      restore: [ConfigMap/fleet-controller, Deployment/fleet-agent, Pod/fleet-agent-*, Secret/fleet-agent]
      heal: [Cluster/fleet-local/local]
expect:
  findings: [{runbook: server-url-missing, target: fleet-local/local, confidence: confirmed}]
  runs:
    - {runbook: server-url-missing, set: {server_url: "https://rancher.example.com"}, approve: [set-server-url], outcome: resolved}
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      manual: [recreate-container]
      outcome: resolved
      writes: []
      says: [docker inspect CONTAINER, "OPTIONS -e CATTLE_SERVER_URL=https://rancher.example.com IMAGE ARGUMENTS"]
