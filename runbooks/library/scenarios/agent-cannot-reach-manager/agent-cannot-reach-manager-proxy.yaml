format: 1
title: The proxy of an agent on Fleet 0.16 is down
installation: {fleet: 0.16.1, rancher: none}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {agentEnvVars: [{name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}]}
      status: {agent: {lastSeen: now-3h}}
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        lines:
          - >-
            {"level":"error","logger":"clusterstatus","msg":"failed to report cluster status","error":"Patch
            \"https://api.example.com:6443/apis/fleet.cattle.io/v1alpha1/namespaces/fleet-default/clusters/edge-2/status\":
            proxyconnect tcp: dial tcp 192.0.2.8:3128: connect: connection refused"}
expect:
  findings: [{runbook: agent-cannot-reach-manager, target: fleet-default/edge-2, evidence: proxyconnect}]
  runs:
    - {runbook: agent-cannot-reach-manager, manual: [open-agent-path], outcome: unresolved, says: [The proxy is down, gives its agent HTTPS_PROXY]}
