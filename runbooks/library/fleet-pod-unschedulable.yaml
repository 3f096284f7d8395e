format: 1
id: fleet-pod-unschedulable
title: One of Fleet's own pods cannot be scheduled
summary: |
  An agent, a controller or a job stays Pending, because every node is tainted, full or excluded. The pod has no log and Fleet reports no error. The pod's work is not done.
versions: All. The Cluster has agentTolerations from 0.7. The chart's tolerations reach its own jobs from 0.11.4, and git jobs from 0.12.
cure: Give Fleet its tolerations before you taint the last untainted node.
sources:
  - https://github.com/rancher/rancher/issues/35834
  - https://github.com/rancher/fleet/issues/2783
  - https://github.com/rancher/fleet/issues/3180
symptoms: [FailedScheduling]
look_alikes:
  - {sign: The pod is Pending on a node and cannot pull its image., runbook: fleet-pod-failing}
  - {sign: The git job ran and failed., runbook: git-job-failed}
  - {sign: The pod is a few minutes old. An autoscaler may be adding a node.}
target: clusters.fleet.cattle.io
stage: [connected, controllers, built]
causes: [cluster-offline, gitrepo-not-syncing, deletion-stuck]

message: verdict if pending else []
cases:
  - id: nodes-full
    matches: '0/\d+ nodes are available.*(Insufficient|Too many pods)'
    example: '0/3 nodes are available: 3 Insufficient memory.'
    example_from: source
    cause: The nodes that could run the pod do not have enough room for it.
    do: Add a node, or free the resource that the message names.
  - id: git-job-waits-for-cloud-provider
    when: [{field: kind, equals: GitRepo}, {field: ., of: verdict, matches: 'cloudprovider\.kubernetes\.io/uninitialized'}]
    fleet: "<0.10.4"
    cause: The nodes are tainted until a cloud provider has set them up, and git jobs do not tolerate that taint.
    do: Install the cloud provider of the management cluster without Fleet. It removes the taint, and the job starts.
    bug: https://github.com/rancher/fleet/pull/2874
    fixed_in: [0.10.4, 0.11.0]
  - id: git-job-gets-no-tolerations
    when:
      - {field: kind, equals: GitRepo}
      - &tainted
        all:
          - {field: ., of: verdict, matches: &taint untolerated taint|that the pod didn't tolerate}
          - some: taints
    fleet: "<0.12.0"
    cause: The nodes are tainted, and git jobs do not get the tolerations of Fleet's chart.
    do: Give the management cluster one node without the taint. A toleration in the chart's values does not help.
    bug: &not-passed-on https://github.com/rancher/fleet/issues/3313
    fixed_in: [0.12.0]
  - id: local-agent-gets-no-tolerations
    when:
      - {field: kind, equals: Cluster}
      - {field: metadata.namespace, equals: fleet-local}
      - {field: metadata.name, equals: local}
      - {not: {expr: fleet.rancher}}
      - *tainted
    fleet: "<0.12.0"
    cause: The nodes are tainted, and the agent of the management cluster does not get the tolerations of Fleet's chart.
    do: Add the toleration to spec.agentTolerations of the Cluster local. {{ shared.reconnect_caution }}
    bug: *not-passed-on
    fixed_in: [0.12.0]
  - id: chart-job-gets-no-tolerations
    when: [{field: kind, equals: Job}, *tainted]
    fleet: "<0.11.4"
    cause: The nodes are tainted, and the chart does not give its tolerations to its cleanup jobs. An upgrade of the chart can fail on that.
    do: Add the toleration to the Pending pod itself, or give the management cluster one node without the taint.
    commands: ["{{ kubectl }} edit pod {{ pending[0].metadata.name }}"]
    bug: https://github.com/rancher/fleet/pull/3281
    fixed_in: [0.11.4, 0.12.0]
  - id: taint-not-tolerated
    matches: *taint
    example: '0/3 nodes are available: 3 node(s) had untolerated taint {dedicated: apps}.'
    example_from: source
    cause: Nodes have a taint that the pod does not tolerate.
    do: >-
      If Kubernetes set the taint, repair the node. Otherwise add a toleration where the pod's settings are kept.
      For an agent: {{ shared.reconnect_caution }}
  - id: no-node-fits
    matches: '0/\d+ nodes are available'
    example: "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector."
    example_from: source
    cause: The scheduler rejects every node.
    do: Fix the reason that the message gives, such as a cordoned node or the pod's own selector.

inputs:
  taint: {ask: "Which taint should the agent tolerate?", choices: taint_keys}

probes:
  pending:
    value: shared.own_pods
    where: [{condition: PodScheduled, status: false}, {field: metadata.deletionTimestamp, is: unset}]
  # A node that is starting, or that an autoscaler has ordered, gets some minutes.
  lasting:
    holds:
      - {some: pending, where: [{age: "> 30s"}]}
      - any:
          - {some: pending, where: [{age: "> 5m"}]}
          - all:
              - any: [{not: {field: ., of: verdict, matches: taint|no nodes available}}, {some: taints, if_unknown: false}]
              - {none: new_nodes, if_unknown: false}
  agent_scale_ups: {events: "pending[:1]", side: downstream, where: &ordered [{field: reason, in: [TriggeredScaleUp, Nominated]}]}
  scale_ups: {events: "pending[:1]", where: *ordered}
  new_nodes: {value: agent_scale_ups if shared.about_agent else scale_ups}
  description:
    text: >-
      The pod {{ pending[0].metadata.name }} has had no node for {{ pending[0].metadata.creationTimestamp | age }}:
      {{ verdict | excerpt }}
  # What follows the first sentence is about preemption, and the same every time.
  verdict:
    value: '(pending[0] | condition("PodScheduled")).message | default("no reason given") | split(". ") | first'
  downstream_nodes: {list: nodes, side: downstream}
  management_nodes: {list: nodes}
  # Newer schedulers do not name the taint. Kubernetes' own taints mark nodes that are unfit.
  taints:
    value: (downstream_nodes if shared.about_agent else management_nodes) | field("spec.taints[]")
    where:
      - {field: effect, in: [NoSchedule, NoExecute]}
      - {not: {field: key, matches: '^node\.(cloudprovider\.)?kubernetes\.io/'}}
      - {not: {field: key, in: '{{ pending[0] | field("spec.tolerations[].key") }}'}}
  taint_keys: {value: taints | field("key") | unique | sort, placeholder: TAINT_KEY}
  tolerations_key:
    first:
      - {when: [{not: {expr: shared.about_agent}}], text: tolerations}
      - {when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}], text: appendTolerations}
      - {text: agentTolerations}
  chosen_effects:
    value: taints | selectattr("key", "eq", inputs.taint) | list | field("effect") | unique | list

detect:
  - where: [{expr: shared.agent_silent}]
    confirm: [{some: pending}, {any: [{expr: lasting}, {expr: shared.agent_silent}]}]
    confirm_suffices: true
    if_named: [{field: status.agent.lastSeen, is: unset}]
    evidence: "The agent of {{ target | path }} {{ shared.last_check_in }}."
    confirmed: "{{ description }}"
  - target: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: spec.template.metadata.labels.app, in: [fleet-controller, gitjob, helmops]}
      - expr: lasting
    if_named: [{some: pending}]
    affects: shared.controller_work
    evidence: "{{ description }}"
  - target: gitrepos.fleet.cattle.io
    where: [{some: shared.active_git_jobs}, {expr: lasting}]
    evidence: "The git job does not start. {{ description }}"
  - target: jobs.batch
    namespace: "{{ fleet.namespace }}"
    where: [{field: spec.template.metadata.labels.app, equals: fleet-job}, {expr: lasting}]
    evidence: "{{ description }}"

steps:
  - id: check-pods
    title: Is a pod waiting for a node?
    probe:
      that: [{some: pending}]
      present: {say: "{{ description }}"}
      absent: {say: No pod is waiting for a node now., end: could-not-tell}
      unknown: {say: Could not check the pods. Run this again with --downstream-context., end: could-not-tell}
    teach: |
      The scheduler reports only the first reason why each node was rejected. After you fix that reason, another can appear.
    quiz:
      question: One of Fleet's pods is Pending and its log is empty. Where is the reason?
      answer: In the condition PodScheduled of the pod
      why: No container has started, so only the scheduler reports a reason.
      wrong:
        - answer: In the log of the pod's previous run
          why: The pod has never run.
        - answer: In the conditions of the Fleet Cluster
          why: Fleet does not report on scheduling. They can all be healthy.

  - id: check-taints
    title: Would a toleration help?
    probe:
      that: [{field: ".", of: verdict, matches: taint}, {some: taints}]
      present: {say: "It may. The pod does not tolerate {{ taint_keys | listing }}."}
      absent: {say: "No. The nodes are full, unhealthy, cordoned or not selected.", goto: make-room}
      unknown: {say: Could not check the nodes., goto: make-room}

  - id: add-toleration-twice
    title: Add a toleration, in two places
    if: the pod is an agent that registered itself
    when: [{expr: shared.agent_registered_itself}]
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        This agent registered itself. Keep the entries below for the nodes that may run it, and add them in both places. Only the agent restarts.
        1. Add them to spec.agentTolerations of the Cluster. Without them there, the agent loses them again at its first check-in.
        2. Add them to spec.template.spec.tolerations of its workload, so that it starts. {% if pending[0].metadata.name == "fleet-agent-0" %}Then delete the pod fleet-agent-0. A StatefulSet does not replace a pod that is Pending. {% endif %}Later, add them to fleetAgent.tolerations in the values of its Helm release too, for the next install.
      commands:
        - "{{ kubectl }} edit clusters.fleet.cattle.io {{ target.metadata.name }}"
        - "{{ shared.pods_kubectl }} edit {{ shared.agent_workload_name }}"
      snippet: |
        {% for key in taint_keys %}- {key: {{ key | to_json }}, operator: Exists}
        {% endfor %}
    remember: &last-seen {last_seen: target.status.agent.lastSeen}
    verify: &recovered
      within: 10m
      target_goes: true
      stages:
        - {see: No pod waits for a node, that: [{none: pending}]}
        - see: The agent, controller or job works again
          that:
            - any:
                - all: [{field: kind, equals: Cluster}, {field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
                - all: [{field: kind, equals: Deployment}, {expr: shared.own_pods_ready}]
                - all: [{field: kind, equals: GitRepo}, {none: shared.active_git_jobs}, {expr: shared.repo_synced}]
                - all: [{field: kind, equals: Job}, {field: status.active, is: unset}, {field: status.failed, is: unset}]
    then: end

  - id: check-owner
    title: Can the toleration be added in the Fleet Cluster?
    probe:
      that: [{field: kind, equals: Cluster}, {expr: shared.agent_set_by_cluster}]
      present: {say: Yes. The Cluster's spec.agentTolerations sets the tolerations.}
      absent: {say: No. A change to the Fleet Cluster would not fix it permanently., goto: add-toleration}
      unknown: {say: Could not check this., goto: add-toleration}

  - id: choose-taint
    title: Choose a taint
    explain: Somebody set each taint to keep pods away. Choose the one whose nodes may run the agent.
    ask: taint

  - id: tolerate
    title: Add the toleration to the agent
    guards:
      - checks: a node of this cluster has the taint
        that: [{some: chosen_effects}]
        otherwise: No node of {{ target | path }} has the taint {{ inputs.taint }}.
      - checks: every Bundle for this cluster has its BundleDeployment
        that: [{expr: shared.safe_to_reconnect}]
        otherwise: >-
          {{ target | path }} has no BundleDeployment for {{ shared.at_risk | listing }}. An agent
          that connects now would uninstall those workloads. `fleetmedic triage` shows the cause.
    remember: *last-seen
    fix:
      patch:
        spec:
          agentTolerations: >-
            {{ target.spec.agentTolerations | default([]) + [{"key": inputs.taint, "operator": "Exists"}] }}
      pending:
        when: [{field: "spec.agentTolerations[]", equals: '{{ {"key": inputs.taint, "operator": "Exists"} }}'}]
        say: The Cluster has this toleration already, but Fleet has not yet installed the agent with it.
      risk: medium
      disrupts: Fleet reinstalls the agent of {{ target | path }}. Workloads keep running.
    verify: *recovered
    then: end
    quiz:
      question: Every node is tainted, and the agent is Pending. What is a permanent fix?
      answer: Add a toleration to the agent's settings
      why: Fleet builds the agent's workload from those settings at every upgrade and redeploy.
      wrong:
        - answer: Delete the pod, so that it is placed again
          why: The next one has the same tolerations.
          fix: {risk: low, object: pending, delete: true}
        - answer: Add a toleration to the agent's workload
          why: Fleet writes that workload again at the next redeploy, and the toleration is lost.

  - id: add-toleration
    title: Add a toleration
    manual:
      do: |
        {{ shared.warning_for_an_agent }}
        Keep the entries below for the nodes that may run this pod, and add them to {{ shared.pod_settings_home }}. {{ shared.pod_settings_reach }}
        {% if target.kind == "Job" %}Before Fleet 0.11.4 the chart's jobs get none of them, so add them to the Pending pod itself.{% endif %}
        {% if target.kind == "GitRepo" %}A git job copies the controller's tolerations when it is created, so force a sync afterwards. Before Fleet 0.12 it copies none, and needs an untainted node.{% endif %}
      snippet: |
        {{ tolerations_key }}:
        {% for key in taint_keys %}  - {key: {{ key | to_json }}, operator: Exists}
        {% endfor %}
    remember: *last-seen
    verify: *recovered
    then: end

  - id: make-room
    title: Make room on a node
    manual:
      do: |
        {{ shared.warning_for_an_agent }}
        Add a Linux node, repair or uncordon one, or free the resource that the scheduler reports as insufficient. The scheduler retries by itself.
        If the pod's own selector, affinity, tolerations or requests are wrong, correct them in {{ shared.pod_settings_home }}. {{ shared.pod_settings_reach }}
      commands:
        - kubectl --context {{ shared.pods_context }} describe nodes
    remember: *last-seen
    verify: *recovered
