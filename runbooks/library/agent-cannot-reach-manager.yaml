format: 1
id: agent-cannot-reach-manager
title: The network between a cluster and the management cluster is broken
summary: |
  Fleet needs connections in both directions. The agent connects to the management cluster for all of its work. The management cluster connects to the downstream cluster to install the agent. DNS, a firewall or a proxy can block either one, while every pod looks healthy.
versions: All.
cure: Store the proxy settings and firewall rules for both directions with the cluster's definition.
sources:
  - https://github.com/rancher/fleet/issues/1883
  - https://github.com/rancher/rancher/issues/29883
symptoms:
  - '(Failed to register agent|Current credential failed|failed to report .*status|handler import-cluster).*(dial tcp|proxyconnect|timeout)'
look_alikes:
  - {sign: The line ends in an x509 error. The server was reached., runbook: agent-tls-untrusted}
  - {sign: The line ends in Unauthorized. The server was reached., runbook: agent-bootstrap-stuck}
  - {sign: The cluster is also disconnected from Rancher., runbook: cluster-offline}
  - {sign: The address is localhost., runbook: server-url-missing}
  - {sign: The agent times out on its own Secret or Lease. The fault is inside its cluster.}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, fleet-pod-failing, stale-cluster-registrations]
after: [cluster-namespace-missing, server-url-missing]

message: error
cases_after: [agent-tls-untrusted]
cases:
  - id: proxy-refuses
    matches: 'proxyconnect|": (Forbidden|Bad Gateway|Service Unavailable|Proxy Authentication Required)'
    example: 'Failed to register agent: Post "https://rancher.example.com/apis/fleet.cattle.io/v1alpha1": proxyconnect tcp: EOF'
    example_from: source
    cause: The proxy is down, or refuses this address.
    do: Check the proxy, and whether this address belongs in NO_PROXY.
  - id: name-not-resolved
    matches: 'dial tcp:? .*lookup '
    example: 'Failed to register agent: Post "https://rancher.example.com/apis/fleet.cattle.io/v1alpha1": dial tcp: lookup rancher.example.com: no such host'
    example_from: source
    cause: The name does not resolve.
    do: Check the cluster's DNS and its upstream servers.
  - id: kubeconfig-is-local
    when: [{expr: import_cut_off}, {field: ., of: server, is: loopback}]
    cause: The cluster's kubeconfig names {{ server }}, as it does on the cluster's own node. From Fleet's pod that leads to the pod itself.
    do: Put an address that the management cluster can reach into the kubeconfig's server. The cluster's certificate must list it.
  - id: connection-refused
    matches: 'dial tcp.*refused|connection reset by peer|": EOF'
    example: 'Current credential failed, falling back to reregistering: dial tcp 192.0.2.1:443: connect: connection refused'
    example_from: source
    cause: The port is closed or the connection is cut.
    do: Check the address and the load balancer.
  - id: no-answer
    matches: 'dial tcp|i/o timeout|TLS handshake timeout|Client\.Timeout|context deadline exceeded|client connection lost'
    example: 'handler import-cluster: Get "https://192.0.2.9:6443/version?timeout=15s": dial tcp 192.0.2.9:6443: i/o timeout'
    example_from: source
    cause: The server does not answer.
    do: Check firewalls, routes and NetworkPolicies, and whether a proxy is needed.

probes:
  agent_cut_off:
    holds:
      - {not: {expr: shared.agent_absent}}
      - {field: ., of: shared.agent_error, explained_by: agent-cannot-reach-manager}
  import_cut_off:
    holds:
      - {condition: Imported, status: false, explained_by: agent-cannot-reach-manager}
      - {not: {condition: Imported, matches_cases_of: cluster-offline/tunnel-down}}
  error:
    first:
      - {when: [{expr: import_cut_off, if_unknown: false}], value: shared.import_error}
      - {value: shared.agent_error}
  # The start of the line holds the cluster's clientID.
  end_of_error: {value: 'error | capture("https?://\\S+ ([^\"]*)|((?:dial|read|proxyconnect) tcp[^\"]*)")'}
  reason: {value: end_of_error | default(error) | excerpt}
  server: {value: 'error | capture("https?://[^\\s\"]+") | host | default("the server")'}
  proxy_names:
    value: proxy_variables | field("name") | listing if proxy_variables else "no proxy variables"
    placeholder: the variables under spec.agentEnvVars
  proxy_variables:
    value: target.spec.agentEnvVars
    where: [{field: name, matches: '(?i)^(https?|no)_proxy$'}]

detect:
  - where: [{expr: shared.agent_silent}]
    confirm: [{expr: agent_cut_off}]
    if_named: [{expr: shared.agent_may_be_failing}]
    evidence: &evidence "The agent of {{ target | path }} {{ shared.last_check_in }}."
    confirmed: &confirmed "The agent cannot reach {{ server }}: {{ reason }}"
  - where: [{expr: shared.agent_silent}]
    confirm: [{expr: shared.agent_keeps_failing}, {expr: agent_cut_off}]
    confirm_suffices: true
    evidence: *evidence
    confirmed: *confirmed
  - where:
      - {condition: Imported, status: false}
      - expr: import_cut_off
      - expr: shared.import_keeps_failing
    if_named: [{expr: import_cut_off}]
    evidence: "Fleet cannot reach {{ server }} to install the agent of {{ target | path }}: {{ reason }}"

steps:
  - id: check-import
    title: Does the management cluster fail to reach the downstream cluster?
    probe:
      that: [{expr: import_cut_off}]
      present: {say: "Yes, at {{ server }}. {{ cause.text }}", goto: open-import-path}
      absent: {say: No import is failing with a network error.}
    teach: |
      The condition Imported reports on the connection to the downstream cluster, which is only used to install the agent. The agent's log reports on the connection to the management cluster, which carries everything else.
    quiz:
      question: A Cluster has Imported=False with a timeout. Which component could not connect?
      answer: The fleet-controller pod
      why: The controller writes this condition when it tries to install the agent.
      wrong:
        - answer: The cluster's fleet-agent pod
          why: An agent that cannot connect cannot write a condition either.
        - answer: The pod of the git job
          why: A git job reports on its GitRepo and never connects to a downstream cluster.

  - id: check-log
    title: Does the agent fail to reach the management cluster?
    probe:
      that: [{expr: agent_cut_off}]
      present: {say: "Yes, at {{ server }}. {{ cause.text }}"}
      absent: {say: The agent's latest error is not a network error. Run triage again., end: could-not-tell}
      unknown: {say: Could not check the agent's log. A certificate error or an expired token would cause the same symptoms.}

  - id: open-agent-path
    title: Let the agent reach the management cluster
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Pods in {{ agent.namespace }} on {{ target.metadata.name }} must reach {{ server if agent_cut_off is seen else "the management cluster" }}. Fix that, and the agent retries by itself. A redeploy does not help.
        The Cluster gives its agent {{ proxy_names }}. If it needs a proxy, complete the entries below. NO_PROXY must cover the cluster's own node, pod and service networks.
      snippet: |
        spec:
          agentEnvVars:
            - {name: HTTPS_PROXY, value: "http://PROXY:PORT"}
            - {name: NO_PROXY, value: "127.0.0.0/8,NODE_CIDR,POD_CIDR,SERVICE_CIDR,.svc,.cluster.local"}
      commands: ["{{ agent.kubectl }} get networkpolicies"]
      with_cause: true
      either:
        - if: Rancher manages the cluster
          when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}]
          do: >-
            Rancher owns spec.agentEnvVars, as the cluster's agent environment variables. Change them only in a maintenance
            window: that restarts cattle-cluster-agent, and on a cluster that Rancher provisioned it restarts RKE2 or K3s
            on every node, which then uses the proxy too.
        - do: Add the entries to {{ shared.pod_settings_home }}. {{ shared.pod_settings_reach }}
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 20m
      stages:
        - &checked-in
          see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
    then: end
    teach: |
      An agent that could not connect for more than 12 hours before it first registered has an expired token. Its error then changes to Unauthorized, and only then does it need a redeploy.
    quiz:
      question: The agent logs "no such host" for the management cluster. What helps?
      answer: Fix the DNS of the downstream cluster
      why: The agent keeps its credential and connects as soon as the name resolves.
      wrong:
        - answer: Redeploy the agent with a new token
          why: The new agent uses the same DNS, and its token expires in 12 hours.
          fix: {risk: medium, patch: {spec: {redeployAgentGeneration: 1}}}
        - answer: Use an IP address as the server URL
          why: That redeploys every agent, and the certificate is probably not valid for that address.

  - id: open-import-path
    title: Let the management cluster reach the downstream cluster
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        The pod fleet-controller in {{ fleet.namespace }} must reach {{ server }}, the address in the Secret {{ target.spec.kubeConfigSecret }}. Behind a proxy, add an internal address to noProxy in the Helm values of {{ "Rancher" if fleet.rancher else "Fleet" }}, and keep the entries that are there. That restarts {{ "Rancher and " if fleet.rancher else "" }}Fleet's controllers. Fleet retries by itself, at intervals of up to 10 minutes.
      commands:
        - "{{ kubectl | namespace(fleet.namespace) }} get networkpolicies"
      with_cause: true
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 15m
      stages:
        - {see: Fleet has installed the agent, that: [{condition: Imported, status: true}]}
        - *checked-in
