format: 1
title: The local agent still trusts the old cluster's CA
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: Cluster
      metadata: {name: local, namespace: fleet-local, creationTimestamp: now-1h}
      status: {agent: {lastSeen: now-5h}}
  logs:
    - pod: fleet-agent-*
      lines:
        - >-
          level=error msg="Current credential failed, failing back to reregistering: Get
          \"https://10.43.0.1/apis\": x509: certificate signed by unknown authority"
reactions: [{use: agent-redeploy, for: local}]
expect:
  findings: [{runbook: restore-agents-disconnected, target: fleet-local/local}]
  runs: [{runbook: restore-agents-disconnected, approve: [force-redeploy], outcome: resolved}]
