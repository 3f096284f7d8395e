format: 1
title: A new Rancher has no server-url, and three clusters wait
page: Three clusters were imported this morning. None of them has left WaitCheckIn.
installation: {fleet: 0.12.3}
management:
  remove: [ClusterRegistration/request-edge-*]
  objects:
    - {kind: Setting, metadata: {name: server-url}, value: ""}
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - kind: Cluster
      metadata: {name: edge-*, namespace: fleet-default}
      status:
        agent!: {}
        agentDeployedGeneration: null
        apiServerURL: null
        display: {state: WaitCheckIn}
        conditions:
          - type: Imported
            status: "False"
            message: missing apiServerURL in fleet config for cluster auto registration
            lastUpdateTime: now-3h
    - kind: BundleDeployment
      metadata: {name: fleet-agent-edge-*}
      status!: {}
    - kind: Bundle
      metadata: {name: fleet-agent-edge-*}
      status:
        conditions: [{type: Ready, status: "False", message: WaitApplied(1), lastUpdateTime: now-3h}]
  logs:
    - pod: cattle-system/rancher-*
      lines: ["[ERROR] http: TLS handshake error from 10.42.0.1:40112: remote error: tls: bad certificate"]
downstream:
  edge-1: &no_agent
    remove: [Deployment/fleet-agent, Pod/fleet-agent-*, Secret/fleet-agent]
  edge-2: *no_agent
  edge-3: *no_agent
reactions:
  - when: {object: Deployment/cattle-system/rancher, field: "spec.template.spec.containers[rancher].env[CATTLE_SERVER_URL].value"}
    after: 60
    management:
      objects: [{kind: Setting, metadata: {name: server-url}, value: $value, source: env}]
  - when: {object: Setting/server-url, field: value}
    after: 20
    management:
      objects: [{kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: $value}}}]
  - when: {object: ConfigMap/fleet-controller, field: data.config.apiServerURL, equals: "https://rancher.example.com"}
    for: [edge-1, edge-2, edge-3]
    after: 40
    management:
      restore: [ClusterRegistration/request-$for]
      heal: [Cluster/$for, Bundle/fleet-agent-$for, BundleDeployment/fleet-agent-$for]
    downstream:
      $for: {restore: [Deployment/fleet-agent, Pod/fleet-agent-*, Secret/fleet-agent]}
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1, confidence: confirmed, evidence: server-url is empty}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url]
      outcome: resolved
      says: [Ignore TLS handshake errors, up to 10 minutes]
      writes: [{step: set-server-url, object: Setting/server-url, fields: {value: "https://rancher.example.com"}}]
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url-env]
      outcome: resolved
      says: [Rancher restarts, extraEnv]
      writes: [{step: set-server-url-env, object: Deployment/rancher}]
    - runbook: server-url-missing
      set: {server_url: "https://typo.example.com"}
      approve: [set-server-url]
      outcome: applied-not-resolved
    - {runbook: server-url-missing, approve: [set-server-url], outcome: stopped, writes: []}
    - {runbook: cluster-offline, approve: [force-redeploy], outcome: refused, writes: [], says: [Run server-url-missing first]}
drill:
  symptom: missing
  decision: fix
  because: You can set the Setting server-url, and Rancher passes it on to Fleet.
  hints:
    - Is there an agent on those clusters at all?
    - Read the Imported condition of a Cluster. The errors in Rancher's own log are not the cause.
