format: 1
title: An agent cannot reach the API server of its own cluster
based_on: agent-cannot-reach-manager
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-*
        replace: true
        lines:
          - >-
            level=error msg="Failed to register agent: Get
            \"https://10.43.0.1:443/api/v1/namespaces/cattle-fleet-system/secrets/fleet-agent\": dial tcp 10.43.0.1:443: i/o timeout"
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-1}]
