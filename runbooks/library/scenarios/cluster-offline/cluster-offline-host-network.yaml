format: 1
title: A new agent on the host's network found its port taken by the old one
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-2}, spec: {hostNetwork: true}, status: {agent: {lastSeen: now-3h}}}
downstream:
  edge-2:
    logs:
      - pod: fleet-agent-*
        age: 3h
        replace: true
        lines: ['{"level":"error","logger":"setup","msg":"failed to start agent","error":"error listening on :8081: listen tcp :8081: bind: address already in use"}']
reactions:
  - when: {manual: work-around-bug}
    after: 30
    management: {heal: [Cluster/edge-2]}
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2, cause: host-port-taken}]
  runs:
    - {runbook: cluster-offline, manual: [work-around-bug], outcome: resolved, writes: [], says: [delete pod]}
