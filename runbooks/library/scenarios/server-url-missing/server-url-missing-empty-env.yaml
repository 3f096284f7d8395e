format: 1
title: An empty CATTLE_SERVER_URL would blank the Setting again, and Secrets cannot be read
based_on: server-url-missing
management:
  forbid: [secrets]
  objects:
    - kind: Deployment
      metadata: {name: rancher}
      spec: {template: {spec: {containers: [{name: rancher, env: [{name: CATTLE_SERVER_URL}]}]}}}
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1, confidence: likely}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url]
      outcome: refused
      writes: []
