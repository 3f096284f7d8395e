format: 1
id: cluster-namespace-missing
title: A cluster's namespace is gone, and bundles stop reaching other clusters
summary: |
  Each Cluster has a namespace on the management cluster, which holds its BundleDeployments and its agent's account. If that is deleted, Fleet only makes it again when the Cluster changes. Until then the cluster gets nothing, and healthy clusters that come after it by name may get nothing new either.
versions: All. It also holds up other clusters from 0.10 to 0.13.4, and from 0.14.1 in Bundles that have Helm values. Before 0.15.1, Fleet's own cleanup can delete the namespace of a new cluster.
cure: Upgrade to Fleet 0.15.1 or later, and keep cleanup scripts away from the cluster-* namespaces.
sources:
  - https://github.com/rancher/fleet/issues/3830
  - https://github.com/rancher/fleet/pull/4736
symptoms:
  - 'namespaces "cluster-\S+" not found'
  - 'namespace cluster-\S+ because it is being terminated'
  - failed to create or update bundledeployment
  - Cleaning up fleet-managed namespace
look_alikes:
  - {sign: The Cluster is new and Fleet has not named its namespace yet.}
  - {sign: The Cluster itself is being deleted., runbook: deletion-stuck}
  - {sign: Every agent has been silent since a restore., runbook: restore-agents-disconnected}
  - {sign: "The missing namespace is a workload's, on the downstream cluster.", runbook: manifest-rejected}
target: clusters.fleet.cattle.io
causes: [cluster-offline, rollout-stalled, restore-agents-disconnected, stale-cluster-registrations]

probes:
  terminating:
    holds: [{field: status.phase, of: shared.cluster_namespace, equals: Terminating}]
  blocked:
    call: blocked_by_namespace
    with: {cluster: target, only_with_values: stops_for_values is seen and stops_for_values}
  # Older releases apply all of a Bundle's deployments, whichever of them fail.
  carries_on:
    holds: [{field: version, of: fleet, version: ["<0.10.0", ">=0.13.5,<0.14.1"]}]
  # Newer ones first write the values to a Secret in the namespace, and stop if that fails.
  stops_for_values:
    holds: [{field: version, of: fleet, version: ">=0.14.1"}]
  waiting:
    value: "[] if carries_on is seen and carries_on else blocked.clusters"
  # A silent cluster among them has a fault of its own.
  starved:
    value: waiting
    where: [{field: status.agent.lastSeen, newer_than: "{{ fleet.silent_after }}"}]
  # The agent's account lived in the old namespace.
  agent_locked_out:
    holds:
      - {field: status.agent.lastSeen, is: set}
      - any:
          - none: shared.cluster_namespace
          - not: {field: status.agent.lastSeen, after: shared.cluster_namespace.metadata.creationTimestamp}

detect:
  - where:
      - &lost
        all:
          - {field: status.namespace, is: set}
          - {none: shared.cluster_namespace, where: [{field: status.phase, not_equals: Terminating}]}
          - {field: metadata.deletionTimestamp, is: unset}
      - any: [{age: "> 2m"}, {field: status.agent.lastSeen, is: set}]
    if_named: [*lost]
    evidence:
      - Namespace {{ target.status.namespace }} {{ "is being deleted" if terminating else "does not exist" }}.
      - "{% if waiting %}Waiting behind it: {{ waiting | listing }}.{% endif %}"
    affects: starved
  - where:
      - any:
          - {field: 'metadata.annotations["fleetmedic/nudged"]', older_than: 2m}
          - {field: status.agent.lastSeen, older_than: "{{ fleet.silent_after }}"}
      - &replaced
        all:
          - {field: status.agent.lastSeen, after: target.metadata.creationTimestamp}
          - {field: metadata.deletionTimestamp, is: unset}
          - {field: status.namespace, is: set}
          - {field: status.phase, of: shared.cluster_namespace, equals: Active}
          - expr: agent_locked_out
    evidence: &made_again >-
      Namespace {{ target.status.namespace }} was made again
      {{ shared.cluster_namespace.metadata.creationTimestamp | age }} ago. The agent lost its account
      with the old one, and {{ shared.last_check_in }}.
  # The agent's own log shows it before a check-in is missed.
  - where: [{field: status.agent.lastSeen, older_than: "{{ fleet.silent_after }}"}, *replaced]
    confirm: [{field: ., of: shared.agent_error, matches: Unauthorized|provide credentials}, *replaced]
    confirm_suffices: true
    evidence: *made_again

steps:
  - id: who-waits
    title: Which other clusters are held up?
    when: [{none: shared.cluster_namespace, where: [{field: status.phase, equals: Active}]}]
    probe:
      that: [{some: waiting}]
      present:
        say: >-
          {{ waiting | count("cluster") }}: {{ waiting | listing(20) }}. Fleet serves a Bundle's clusters
          by name, and stops at {{ target.metadata.name }}{{ " if the Bundle has Helm values for it"
          if stops_for_values is seen and stops_for_values else "" }}. The later ones look ready and
          get no new commits.
      absent: {say: "None waits behind {{ target.metadata.name }}."}
      unknown: {say: The Bundles and their targets were not seen. Clusters that come later by name may get no new commits.}
    teach: |
      The clusters that people complain about are not the broken one. Look at the cluster just before the first that is behind.
    quiz:
      question: Several healthy clusters get no new commits, and one cluster has no namespace. What links them?
      answer: Fleet stops at the first cluster that it cannot write to
      why: It goes through a Bundle's clusters by name, so only the later ones are behind.
      wrong:
        - {answer: Their agents are offline, why: "They still check in. Their BundleDeployments were never updated."}
        - {answer: The GitRepo has stopped polling, why: "Then no cluster would have the commit, and the earlier ones do."}

  - id: nudge-cluster
    title: Make Fleet create the namespace again
    when:
      - any:
          - {none: shared.cluster_namespace, where: [{field: status.phase, equals: Active}]}
          - expr: shared.cluster_namespace is not seen or not agent_locked_out
          - expr: shared.gaps is seen and shared.gaps.bundles
    explain: |
      Any change to the Cluster will do. An annotation is the safe one, since labels decide what is deployed where.
    guards:
      - checks: the Cluster is not being deleted
        that: [{field: metadata.deletionTimestamp, is: unset}]
        otherwise: "{{ target | path }} is being deleted, and its namespace goes with it."
      - checks: the old namespace is gone
        that: [{expr: not (terminating is seen and terminating)}]
        otherwise: >-
          {{ target.status.namespace }} is still being deleted, and cannot be made again until it is
          gone. If that takes more than a few minutes, run deletion-stuck.
      - checks: Fleet manages this cluster
        that: [{expr: not (shared.managed_elsewhere is seen and shared.managed_elsewhere)}]
        otherwise: >-
          The label fleet.cattle.io/cluster-management tells Fleet to leave {{ target | path }} alone.
          Have the tool that manages it create the namespace.
    warnings:
      - when: [{expr: shared.controller_down}]
        say: No fleet-controller pod is ready. The namespace only comes back once one is.
    fix:
      patch: {metadata: {annotations: {fleetmedic/nudged: "{{ now }}"}}}
      risk: low
      follow_up: >-
        {% if target.status.agent.lastSeen %}Redeploy the agent of {{ target | path }} (step
        force-redeploy), unless it has checked in since. {% endif %}The annotation fleetmedic/nudged
        can be removed once the agent works.
    verify:
      within: 3m
      stages:
        - see: The namespace is back
          that: [{field: status.phase, of: shared.cluster_namespace, equals: Active}]
        - see: Every Bundle for this cluster has its BundleDeployment
          that: [{none: shared.gaps.bundles}]
    teach: |
      Fleet makes the namespace when it handles the Cluster, and nothing tells it that a namespace has gone. The value must be new each time, or the write changes nothing.
    quiz:
      question: How do you get the namespace back?
      answer: Put an annotation with a new value on the Cluster
      why: Fleet then handles the Cluster again, and creates the namespace and the BundleDeployments.
      wrong:
        - answer: Create the namespace by hand
          why: Without exactly the right annotations, Fleet's cleanup can delete it again.
        - answer: Change a label of the Cluster
          why: That wakes Fleet too, but labels choose targets, so it can install or remove workloads.
        - answer: Redeploy the agent
          why: An agent that connects before its BundleDeployments are back uninstalls its releases.

  - id: check-agent
    title: Does the agent need a new account?
    probe:
      that: [{expr: agent_locked_out}]
      present:
        say: >-
          Yes, and that is still owed. Its account was deleted with the namespace, so
          {{ target | path }} deploys nothing until its agent is redeployed. If the agent was
          connected then, it has already uninstalled its workloads, and they only come back with it.
      absent: {say: "No. It had no account in the old namespace, or has checked in since.", goto: end}
      unknown: {say: The namespace was not seen. An agent that had registered needs a redeploy., goto: end}

  - id: force-redeploy
    use: redeploy-agent
