format: 1
title: A new Rancher has no server-url, so an import does not get as far as Fleet
management:
  objects:
    - {kind: Setting, metadata: {name: server-url}, value: ""}
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: ""}}}
    - like: Cluster.management.cattle.io/c-m-edge3
      metadata: {name: c-m-edge4}
      spec: {displayName: edge-4}
      status:
        conditions:
          - {type: Ready, status: "False", message: Cluster agent is not connected}
          - {type: AgentDeployed, status: "False", message: waiting for server-url setting to be set}
reactions:
  - when: {object: Setting/server-url, field: value}
    after: 10
    management:
      objects: [{kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {apiServerURL: $value}}}]
  - when: {object: ConfigMap/fleet-controller, field: data.config.apiServerURL}
    after: 50
    management:
      objects:
        - kind: Cluster.management.cattle.io
          metadata: {name: c-m-edge4}
          status: {conditions!: [{type: Ready, status: "True"}, {type: AgentDeployed, status: "True"}]}
        - like: Cluster/edge-3
          metadata: {name: c-m-edge4, labels: {management.cattle.io/cluster-name: c-m-edge4}}
expect:
  findings: [{runbook: server-url-missing, target: c-m-edge4, confidence: confirmed, cause: rancher-waits}]
  runs:
    - runbook: server-url-missing
      targets: [edge-4]
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url]
      outcome: resolved
      writes: [{step: set-server-url, object: Setting/server-url}]
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com/dashboard"}
      approve: [set-server-url]
      outcome: refused
      writes: []
      says: [has no path]
