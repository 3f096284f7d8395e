format: 1
title: CATTLE_SERVER_URL says localhost, and overrides the Setting
based_on: server-url-missing
management:
  objects:
    - {kind: Setting, metadata: {name: server-url}, value: "https://localhost:8443", source: env}
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: "https://localhost:8443"}}}
    - kind: Cluster
      metadata: {name: edge-*, namespace: fleet-default}
      status: {conditions: [{type: Imported, status: "True", message: null}]}
    - kind: Deployment
      metadata: {name: rancher}
      spec: {template: {spec: {containers: [{name: rancher, env: [{name: CATTLE_SERVER_URL, value: "https://localhost:8443"}]}]}}}
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1, evidence: localhost}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url]
      outcome: refused
      writes: []
      says: [overrides the Setting]
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url-env]
      outcome: resolved
