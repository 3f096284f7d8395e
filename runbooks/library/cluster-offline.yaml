format: 1
id: cluster-offline
title: A cluster's agent has stopped checking in
summary: |
  Fleet has no offline state. It keeps the last status that an agent reported, so an offline cluster can look ready while new commits wait, and an old error never clears. Do not trust any other status that Fleet shows for this cluster.
versions: All.
cure: Alert on the age of status.agent.lastSeen, because no Fleet condition reports it.
sources:
  - https://github.com/rancher/fleet/issues/594
  - https://github.com/rancher/rancher/issues/47514
symptoms:
  - WaitCheckIn
  - 'WaitApplied\(\d+\)'
  - &port-taken 'failed to start agent.*address already in use'
  - &comma-missing 'failed to look up client config.*did not find expected '
look_alikes:
  - {sign: The agent's token is rejected., runbook: agent-bootstrap-stuck}
  - {sign: The agent logs an x509 error., runbook: agent-tls-untrusted}
  - {sign: The agent logs a timeout or an unknown host., runbook: agent-cannot-reach-manager}
  - {sign: The agent's pod crashes or cannot pull its image., runbook: fleet-pod-failing}
  - {sign: The agent's pod is Pending., runbook: fleet-pod-unschedulable}
  - {sign: The last check-in is less than two intervals old. Agents report every 15 minutes.}
  - {sign: Commits arrive and the check-in is always old by the same amount. The cluster's clock is behind.}
target: clusters.fleet.cattle.io
stage: connected
# Only the agent writes a BundleDeployment's status, so these are as old as its last check-in.
causes:
  - agent-not-applying
  - bundle-hash-mismatch
  - bundle-modified-drift
  - chart-fetch-failed
  - dependency-blocked
  - helm-ownership-conflict
  - helm-release-pending
  - manifest-rejected
  - rancher-tunnel-down
  - rollout-stalled
  - workload-not-ready
message: shared.import_error
cases:
  - id: tunnel-down
    matches: error trying to reach service|cluster agent disconnected
    example: 'an error on the server ("error trying to reach service: cluster agent disconnected") has prevented the request from succeeding'
    example_from: source
    cause: Rancher's tunnel to the cluster is down, so Fleet cannot install an agent there.
    do: Bring the cluster, or its cattle-cluster-agent, back online.
  - id: cluster-disconnected
    when: [{expr: shared.rancher_lost_cluster}]
    cause: Rancher has lost the cluster too. It is off or cut off, or something on it stops both agents.
    do: Bring the cluster back online. A redeploy of the agent could not reach it.
  - id: agent-on-manager
    when: [{expr: installed_on_manager}]
    cause: >-
      The agent of this Cluster was installed on the management cluster, so its kubeconfig probably leads there. A
      redeploy would install it there again.
    do: >-
      Unless this Cluster is meant to be the management cluster, correct the server in its kubeconfig. Then scale the
      stray fleet-agent on the management cluster to zero, because it would deploy this cluster's bundles there. Do
      not touch the agent of the Cluster local, and do not delete the namespace, which may hold Fleet's controllers.
    commands: ["{{ kubectl | namespace(agent.namespace) }} get deployments,statefulsets"]
  - id: agent-missing
    when: [{expr: shared.agent_absent}]
    cause: The cluster has no fleet-agent pod.
    do: Redeploy the agent. {{ shared.reconnect_caution }}
  - id: host-port-taken
    when: [{field: spec.hostNetwork, is: set}, {some: port_errors}]
    fleet: ">=0.12.0,<0.14.2"
    cause: >-
      The agent uses the host's network, and a port was taken when it started. In a rollout the old pod still holds
      the ports. The new agent then neither tries again nor exits.
    do: >-
      Delete the agent's pod. Do not use a rollout restart, which can hit the bug again. If the error returns, another
      program on the node has the port. {{ shared.reconnect_caution }}
    commands: ["{{ agent.kubectl }} delete pod -l app=fleet-agent"]
    bug: https://github.com/rancher/fleet/issues/4432
    fixed_in: [0.14.2, 0.15.0]
  - id: agent-chart-writes-bad-config
    when: [{field: spec.kubeConfigSecret, is: unset}, {field: ., of: shared.agent_error, matches: *comma-missing}]
    fleet: ">=0.10.2,<0.11.0"
    cause: >-
      The agent cannot read its ConfigMap. The chart fleet-agent leaves out a comma there if its value
      garbageCollectionInterval is set.
    do: Upgrade the Helm release fleet-agent without the value garbageCollectionInterval. {{ shared.reconnect_caution }}
    fixed_in: [0.11.0]

probes:
  port_errors: {logs: app=fleet-agent, side: downstream, namespace: "{{ agent.namespace }}", matches: *port-taken, since: 30d}
  managers_agent: {get: configmaps, namespace: "{{ agent.namespace }}", name: fleet-agent}
  installed_on_manager:
    holds:
      - {field: status.agent.lastSeen, is: unset}
      - {field: spec.kubeConfigSecret, is: set}
      - {field: spec.clientID, is: set}
      - {field: metadata.name, not_equals: local}
      - {field: metadata.namespace, not_equals: fleet-local}
      - {expr: managers_agent.data.config, if_unknown: false}
      - expr: (managers_agent.data.config | from_json).clientID == target.spec.clientID
  what_is_down:
    first:
      - when: [{expr: shared.agent_silent}]
        text: Both agents are silent, so the cluster or its network is probably down.
      - text: Fleet's agent is not overdue, so it may be only the tunnel. See the runbook rancher-tunnel-down.
    placeholder: If Fleet's agent is silent too, the cluster or its network is probably down.
  # The start of the line holds the cluster's clientID.
  network_error: {value: 'shared.agent_error | capture("(?:x509|dial tcp|proxyconnect|https?://).*")'}
  waiting:
    value: shared.cluster_deployments
    where:
      - {field: spec.deploymentID, differs_from: item.status.appliedDeploymentID}
      - {field: spec.paused, is: unset}
      - {field: spec.offSchedule, is: unset}
      - {not: {condition: Deployed, status: false}}

detect:
  where: [{expr: shared.agent_silent}]
  if_named:
    - any: [{field: status.agent.lastSeen, is: unset}, {expr: shared.rancher_lost_cluster, if_unknown: false}]
    - {not: {expr: shared.agent_disabled}}
  evidence:
    - "The agent of {{ target | path }} {{ shared.last_check_in }}."
    - "{% if shared.rancher_lost_cluster %}The cluster is also disconnected from Rancher.{% endif %}"
    - "{% if shared.import_error %}Its import fails: {{ shared.import_error | excerpt }}. {{ shared.kubeconfig_advice }}{% endif %}"
    - >-
      {% if installed_on_manager %}The ConfigMap {{ managers_agent | path }} on the management cluster has this
      Cluster's clientID. {{ shared.kubeconfig_advice }}{% endif %}
    - "{% if waiting %}Waiting to be deployed there: {{ waiting | listing }}.{% endif %}"

steps:
  - id: check-tunnel
    title: Is the cluster also disconnected from Rancher?
    if: Rancher manages the cluster
    when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}]
    explain: |
      Rancher has a connection of its own, the tunnel of cattle-cluster-agent. Fleet needs that tunnel to install an agent.
    probe:
      that: [{expr: shared.rancher_lost_cluster}]
      present: {say: "Yes, so a redeploy could not reach it. {{ what_is_down }}", goto: bring-back}
      absent: {say: Rancher does not report it as disconnected.}
      unknown: {say: Could not check the cluster's status in Rancher.}
    teach: |
      Two agents run on the cluster. If both are disconnected, check the cluster. If only fleet-agent is disconnected, check that agent.
    quiz:
      question: A Cluster is Ready, and its last check-in is two days old. What does Ready tell you?
      answer: What state its bundles had two days ago
      why: Ready summarizes what the agent last reported, and ignores how long ago that was.
      wrong:
        - answer: That its workloads are still running now
          why: Nothing has been reported for two days. The cluster may be off.
        - answer: That its agent has had nothing to report
          why: An idle agent still checks in every 15 minutes.

  - id: correct-kubeconfig
    title: Point the kubeconfig at the right cluster
    if: the agent was installed on the management cluster
    when: [{expr: installed_on_manager}]
    manual:
      do: "{{ shared.warning_if_a_reconnect_would_uninstall }}"
      with_cause: true
      also:
        - if: Rancher manages the cluster
          when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}]
          do: >-
            Rancher writes this kubeconfig, so do not edit it. Its server must end in /k8s/clusters/ and the cluster's id.
            If it does, check that no proxy in front of Rancher drops that path.
    verify:
      within: 20m
      stages: [{see: The agent has checked in, that: [{field: status.agent.lastSeen, is: set}]}]
    then: end

  - id: work-around-bug
    title: Work around the bug
    if: a known bug keeps the agent from starting
    when: [{field: id, of: cause, in: [host-port-taken, agent-chart-writes-bad-config], if_unknown: false}]
    manual:
      do: "{{ shared.warning_if_a_reconnect_would_uninstall }}"
      with_cause: true
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 20m
      stages: [{see: The agent has checked in, that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]}]
    then: end

  - id: check-agent
    title: Is there an agent on the cluster?
    probe:
      that: [{some: shared.agent_pods}]
      present: {say: "Yes: {{ shared.agent_pods | listing }} in {{ agent.namespace }}."}
      absent: {say: "No. {{ agent.namespace }} has no fleet-agent pod, and a redeploy installs one.", goto: force-redeploy}
      unknown:
        say: >-
          Could not check the downstream cluster. A redeploy fixes a missing agent or a rejected token. It does
          not fix a certificate, the network or a pod that cannot start. Run triage with --downstream-context to
          find the cause.
        goto: force-redeploy

  - id: check-log
    title: Does the agent fail to connect?
    probe:
      that:
        - any:
            - {field: ., of: shared.agent_error, matches_cases_of: agent-tls-untrusted}
            - {field: ., of: shared.agent_error, matches_cases_of: agent-cannot-reach-manager}
      present:
        say: >-
          Yes, and a new agent would fail in the same way. Run triage for the cause:
          {{ network_error | default("see the agent's log") | excerpt }}
        end: unresolved
      absent: {say: Its log shows no network or certificate error.}
      unknown: {say: Could not check the agent's log.}

  - id: force-redeploy
    use: redeploy-agent
    guards:
      - checks: Fleet can install this agent
        that: [{field: spec.kubeConfigSecret, is: set}]
        otherwise: "{{ target | path }} registered itself, so Fleet cannot reach it and a redeploy would do nothing."
        goto: bring-back
    verify:
      stages: [&drained {see: No deployment waits for the agent, that: [{none: waiting}]}]
    then: end

  - id: bring-back
    title: Bring the cluster back online
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Check that {{ target.metadata.name }} is powered on, that its nodes are ready, and that it can reach the management cluster. Replace DOWNSTREAM with a context that reaches it directly. The agent reconnects by itself, and checks in within {{ fleet.checkin_seconds | duration }}.
      commands:
        - kubectl --context DOWNSTREAM get nodes
        - kubectl --context DOWNSTREAM -n {{ agent.namespace }} logs -l app=fleet-agent --all-containers --tail 20
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 20m
      stages:
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
        - *drained
    quiz:
      question: The cluster is off, and a commit waits for it. What should you do in Fleet?
      answer: Change nothing, and get the cluster switched on
      why: The commit waits in the BundleDeployment, and the agent applies it when it returns.
      wrong:
        - answer: Force a sync, so that the commit is sent again
          why: That deploys again on every healthy cluster and does not reach this one.
        - answer: Pause the GitRepo until the cluster is back
          why: That holds new commits back from every healthy cluster, and does not help this one.
