format: 1
id: rancher-tunnel-down
title: Rancher has lost its tunnel to a cluster
summary: |
  Two agents run on a cluster. cattle-cluster-agent holds Rancher's tunnel, and it is disconnected. fleet-agent has a connection of its own, and Fleet still deploys as long as that agent checks in. Fleet cannot install or redeploy its agent until the tunnel is back, and kubeconfigs that go through Rancher do not reach the cluster.
versions: All, under Rancher.
cure: Let the load balancer before Rancher keep WebSocket connections open, and alert on the condition Connected.
sources: [https://ranchermanager.docs.rancher.com/reference-guides/rancher-manager-architecture/communicating-with-downstream-user-clusters]
symptoms: [Cluster agent is not connected, Remotedialer proxy error]
look_alikes:
  - {sign: Fleet's agent has stopped checking in too., runbook: cluster-offline}
  - {sign: Rancher has just restarted. Its tunnels come back within a minute or two.}
requires: {rancher: true}
target: clusters.fleet.cattle.io

message: agent_errors[-1].text
cases:
  - id: scaled-to-zero
    when: [{expr: cluster_agent.spec.replicas == 0, if_unknown: false}]
    cause: cattle-cluster-agent is scaled to zero.
    do: Find out who stopped it and why, and then start it again.
    commands: ["{{ agent_kubectl }} scale deployment cattle-cluster-agent --replicas=1"]
  - id: agent-deleted
    when: [{none: cluster_agent, if_unknown: false}]
    cause: The Deployment cattle-cluster-agent does not exist on the cluster.
    do: Apply the cluster's registration command from Rancher's UI again, with a context that reaches the cluster directly.
  - id: certificate-refused
    matches: 'Could not securely connect to|Configured cacerts checksum|Certificate chain is not complete'
    example: 'Could not securely connect to https://rancher.example.com: Get "https://rancher.example.com": tls: failed to verify certificate'
    example_from: source
    cause: cattle-cluster-agent does not trust Rancher's certificate.
    do: >-
      Check that the Setting cacerts holds the CA of the certificate that Rancher's address serves. Then apply the
      cluster's registration command again, which gives the agent that CA's checksum.
  - id: websocket-refused
    matches: 'websocket: bad handshake'
    example: 'level=error msg="Failed to connect to proxy. Response status: 400 - 400 Bad Request" error="websocket: bad handshake"'
    example_from: source
    cause: Rancher, or a proxy before it, refuses the agent's WebSocket.
    do: Read the status in the log line. For 400 or 426, let the load balancer pass WebSockets on. For 401, apply the registration command again.
  - id: all-tunnels
    when: [{expr: "disconnected[1]"}, {none: connected}]
    cause: No downstream cluster has its tunnel, so the fault is probably in Rancher or its load balancer.
    do: >-
      Check that Rancher's pods run and reach each other, and that the load balancer passes WebSockets on. Change nothing
      on the clusters yet.
    commands: ["{{ shared.rancher_kubectl }} get pods -l app=rancher"]

probes:
  lost: {value: shared.rancher_cluster | condition("Connected")}
  rancher_clusters: {list: clusters.management.cattle.io, where: [{field: spec.internal, is: unset}, {field: metadata.name, not_equals: local}]}
  connected: {value: rancher_clusters, where: [{condition: Connected, status: true}]}
  disconnected: {value: rancher_clusters, where: [{condition: Connected, status: false}]}
  cluster_agent: {get: deployments.apps, side: downstream, namespace: cattle-system, name: cattle-cluster-agent}
  agent_errors:
    logs: app=cattle-cluster-agent
    side: downstream
    namespace: cattle-system
    matches: 'level=(error|fatal)|ERROR:'
  agent_kubectl: {value: 'agent.kubectl | namespace("cattle-system")', placeholder: kubectl --context DOWNSTREAM -n cattle-system}

detect:
  - where:
      - &tunnel-lost
        all:
          - expr: disconnected
          - expr: shared.rancher_lost_cluster
          - {field: metadata.deletionTimestamp, is: unset}
          - {field: status.agent.lastSeen, is: set}
          - {field: lastUpdateTime, of: lost, older_than: 1m}
      - {field: status.agent.lastSeen, after: lost.lastUpdateTime}
    if_named: [{expr: shared.rancher_lost_cluster}]
    optional: true
    evidence:
      - &since Rancher's tunnel to {{ shared.cluster_names }} has been down since {{ lost.lastUpdateTime }}.
      - Fleet's agent has checked in since then. Fleet still deploys there, but cannot install an agent.
  - where: [*tunnel-lost, {not: {expr: shared.agent_silent}}]
    confidence: likely
    optional: true
    evidence:
      - *since
      - Fleet's agent has not checked in since then, and is not overdue yet. The whole cluster may be off.

steps:
  - id: restore-tunnel
    title: Bring cattle-cluster-agent back
    manual:
      do: |
        Do not redeploy Fleet's agent now. Fleet could not install a new one. Use a context that reaches the cluster directly, because Rancher's does not.
      with_cause: true
      also:
        - if: the cause is not in the table
          when: [{not: {expr: cause}, if_unknown: true}]
          do: Read why cattle-cluster-agent does not connect. It needs the address in the Setting server-url.
          commands:
            - "{{ agent_kubectl }} get pods -l app=cattle-cluster-agent"
            - "{{ agent_kubectl }} logs -l app=cattle-cluster-agent --tail 30"
    verify:
      within: 10m
      stages: [{see: Rancher has its tunnel, that: [{condition: Connected, status: true, of: shared.rancher_cluster}]}]
    teach: |
      fleet-agent calls the management cluster itself, and fetches its work. The tunnel is for calls in the other direction: Rancher's UI, kubectl through Rancher, and the installation of fleet-agent.
    quiz:
      question: Rancher shows a cluster as disconnected, and its Fleet agent checks in. You push a commit. What happens?
      answer: The cluster gets it as quickly as it always does
      why: fleet-agent fetches its work over its own connection.
      wrong:
        - answer: The cluster gets it when the tunnel is back
          why: Fleet needs the tunnel only to install an agent.
        - answer: The cluster gets it at the next check-in
          why: The agent watches its BundleDeployments. A check-in only reports that it is alive.
