format: 1
title: CATTLE_SERVER_URL is gone, and the Setting still names it as its source
based_on: server-url-missing
management:
  objects: [{kind: Setting, metadata: {name: server-url}, source: env}]
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - {runbook: server-url-missing, set: {server_url: "https://rancher.example.com"}, approve: [set-server-url], outcome: resolved}
