format: 1
title: The Setting is filled in, and Fleet's chart has not followed
based_on: server-url-missing
management: {restore: [Setting/server-url]}
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-default/edge-1, evidence: "server-url is https://rancher.example.com"}
    - {runbook: server-url-missing, target: fleet-default/edge-2}
    - {runbook: server-url-missing, target: fleet-default/edge-3}
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://other.example.com"}
      approve: [set-server-url]
      outcome: stopped
      path: [check-setting, pass-it-on]
      writes: []
