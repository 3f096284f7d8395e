format: 1
title: The agent's chart has written a ConfigMap without a comma
installation: {fleet: 0.10.4, rancher: none}
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-2}, spec: {kubeConfigSecret: null}, status: {agent: {lastSeen: now-3h}}}
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        container: fleet-agent-register
        lines:
          - >-
            level=error msg="Failed to register agent: failed to look up client config cattle-fleet-system/fleet-agent:
            error converting YAML to JSON: yaml: line 5: did not find expected ',' or '}'"
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2, cause: agent-chart-writes-bad-config}]
