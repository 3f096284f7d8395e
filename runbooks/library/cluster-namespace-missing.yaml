format: 1
id: cluster-namespace-missing
title: A cluster's namespace is missing, and bundles stop reaching other clusters
summary: |
  Each Cluster has a namespace on the management cluster, which holds its BundleDeployments and its agent's ServiceAccount. If the namespace is deleted, Fleet only recreates it when the Cluster changes. Until then the cluster gets no deployments. Healthy clusters whose names sort after it may also get no updates.
versions: All. It also blocks other clusters from 0.10 to 0.13.4, and from 0.14.1 in Bundles that have Helm values. Before 0.15.1, Fleet's own cleanup can delete the namespace of a new cluster.
cure: Upgrade to Fleet 0.15.1 or later, and do not let cleanup scripts delete the cluster-* namespaces.
sources:
  - https://github.com/rancher/fleet/issues/3830
  - https://github.com/rancher/fleet/pull/4736
symptoms:
  - failed to create or update bundledeployment
  - Cleaning up fleet-managed namespace
look_alikes:
  - {sign: The Cluster is new and Fleet has not named its namespace yet.}
  - {sign: The Cluster itself is being deleted., runbook: deletion-stuck}
  - {sign: No agent has checked in since a restore., runbook: restore-agents-disconnected}
  - {sign: "The missing namespace is a workload's, on the downstream cluster.", runbook: manifest-rejected}
target: clusters.fleet.cattle.io
stage: targeted
causes: [cluster-offline, rollout-stalled, restore-agents-disconnected, stale-cluster-registrations]

cases:
  - id: agent-locked-out
    when: [{field: status.phase, of: shared.cluster_namespace, equals: Active}]
    cause: The namespace was deleted and recreated, and the agent's ServiceAccount went with the old one.
    do: Redeploy the agent, once every Bundle has its BundleDeployment again.
  - id: namespace-terminating
    when: [{expr: terminating}]
    cause: &deleted The cluster's namespace was deleted, and Fleet only creates it again when the Cluster changes.
    do: Wait until the old namespace is gone, and then put a new annotation on the Cluster.
  - id: removed-by-cleanup
    when: [{none: shared.cluster_namespace}, {field: status.agent.lastSeen, is: unset}]
    fleet: "<0.15.1"
    cause: >-
      The namespace is gone and the Cluster has no check-in. If the Cluster is new, Fleet's own cleanup probably
      deleted the namespace, because its cache did not have the Cluster yet.
    do: &annotate Put a new annotation on the Cluster. Do not redeploy the agent before its BundleDeployments are back.
    bug: https://github.com/rancher/fleet/pull/4736
    fixed_in: [0.15.1, 0.16.0]
  - id: namespace-deleted
    when: [{none: shared.cluster_namespace}]
    cause: *deleted
    do: *annotate
  - id: write-refused
    matches: ['namespaces "cluster-\S+" not found', 'namespace cluster-\S+ because it is being terminated']
    example: 'Reconcile failed to create or update bundledeployment: namespaces "cluster-fleet-default-edge-2-fa259f31fe95" not found'
    example_from: source
    cause: Fleet cannot write to a cluster's namespace, because it was deleted.
    do: *annotate

probes:
  terminating:
    holds: [{field: status.phase, of: shared.cluster_namespace, equals: Terminating}]
  blocked:
    call: blocked_by_namespace
    with: {cluster: target, only_with_values: stops_for_values}
  # Older releases apply all of a Bundle's deployments, whichever of them fail.
  carries_on:
    holds: [{field: version, of: fleet, version: ["<0.10.0", ">=0.13.5,<0.14.1"], if_unknown: false}]
  # Newer ones first write the values to a Secret in the namespace, and stop if that fails.
  stops_for_values:
    holds: [{field: version, of: fleet, version: ">=0.14.1", if_unknown: false}]
  waiting:
    value: "[] if carries_on else blocked.clusters"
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
      - "{% if waiting %}Clusters that it blocks: {{ waiting | listing }}.{% endif %}"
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
      Namespace {{ target.status.namespace }} was recreated
      {{ shared.cluster_namespace.metadata.creationTimestamp | age }} ago. The agent lost its ServiceAccount
      with the old namespace, and {{ shared.last_check_in }}.
  # The agent's own log shows it before a check-in is missed.
  - where: [{field: status.agent.lastSeen, older_than: "{{ fleet.silent_after }}"}, *replaced]
    confirm:
      - any:
          - {field: ., of: shared.agent_error, matches_cases_of: restore-agents-disconnected}
          - {field: ., of: shared.agent_error, matches_cases_of: agent-bootstrap-stuck}
      - *replaced
    confirm_suffices: true
    evidence: *made_again

steps:
  - id: who-waits
    title: Which other clusters are blocked?
    if: the namespace is missing or Terminating
    when: [{none: shared.cluster_namespace, where: [{field: status.phase, equals: Active}]}]
    probe:
      that: [{some: waiting}]
      present:
        say: >-
          {{ waiting | count("cluster") }}: {{ waiting | listing(20) }}. Fleet updates a Bundle's clusters in
          name order, and stops at {{ target.metadata.name }}{% if stops_for_values %} if the Bundle has Helm values
          for it{% endif %}. The later ones look ready but
          get no new commits.
      absent: {say: "No other cluster is blocked by {{ target.metadata.name }}."}
      unknown: {say: Could not check the Bundles and their targets. Clusters whose names sort after this one may get no new commits.}
    teach: |
      The clusters that miss updates are not the broken one. Sort the clusters by name, and check the one just before the first outdated cluster.
    quiz:
      question: Several healthy clusters get no new commits, and one cluster has no namespace. What links them?
      answer: Fleet stops at the first cluster that it cannot write to
      why: It updates a Bundle's clusters in name order, so only the later ones are outdated.
      wrong:
        - answer: Their agents use a ServiceAccount from that namespace
          why: Each agent has a ServiceAccount in its own cluster's namespace, and they still check in.
        - answer: The GitRepo stops polling while one of its clusters fails
          why: Then no cluster would have the commit, but the earlier ones have it.

  - id: nudge-cluster
    title: Make Fleet create the namespace again
    if: the namespace or a BundleDeployment is missing
    when:
      - any:
          - {none: shared.cluster_namespace, where: [{field: status.phase, equals: Active}]}
          - expr: shared.cluster_namespace is not seen or not agent_locked_out
          - {some: shared.gaps.bundles, if_unknown: false}
    explain: |
      Any change to the Cluster triggers a reconcile. An annotation is the safe change, because labels decide what is deployed where.
    guards:
      - checks: the Cluster is not being deleted
        that: [{field: metadata.deletionTimestamp, is: unset}]
        otherwise: "{{ target | path }} is being deleted, and its namespace is deleted with it."
      - checks: the old namespace is gone
        that: [{not: {expr: terminating}, if_unknown: true}]
        otherwise: >-
          {{ target.status.namespace }} is still being deleted, and cannot be recreated until it is
          gone. If that takes more than a few minutes, run deletion-stuck.
      - checks: Fleet manages this cluster
        that: [{not: {expr: shared.managed_elsewhere}, if_unknown: true}]
        otherwise: >-
          The label fleet.cattle.io/cluster-management tells Fleet not to manage {{ target | path }}.
          Create the namespace with the tool that manages the cluster.
    warnings:
      - when: [{expr: shared.controller_down}]
        say: No fleet-controller pod is ready. The namespace is only recreated when one is ready.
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
        - see: The namespace exists again
          that: [{field: status.phase, of: shared.cluster_namespace, equals: Active}]
        - see: Every Bundle for this cluster has its BundleDeployment
          that: [{none: shared.gaps.bundles}]
    teach: |
      Fleet creates the namespace when it reconciles the Cluster. Deleting the namespace does not trigger a reconcile. The annotation's value must be new each time, or the write changes nothing.
    quiz:
      question: How do you get the namespace back?
      answer: Put an annotation with a new value on the Cluster
      why: Fleet then reconciles the Cluster again, and creates the namespace and the BundleDeployments.
      wrong:
        - answer: Create a namespace of the same name with kubectl
          why: Without exactly the right annotations, Fleet's cleanup can delete it again.
        - answer: Give one of the Cluster's labels a different value
          why: That also triggers a reconcile, but labels choose targets, so it can install or remove workloads.
        - answer: Redeploy the agent, so that it registers once more
          why: An agent that connects before its BundleDeployments are back uninstalls its releases.

  - id: check-agent
    title: Does the agent need a new ServiceAccount?
    probe:
      that: [{expr: agent_locked_out}]
      present:
        say: >-
          Yes, the agent still needs a redeploy. Its ServiceAccount was deleted with the namespace, so
          {{ target | path }} deploys nothing until its agent is redeployed. If the agent was
          connected then, it has already uninstalled its workloads, and they only come back with the agent.
      absent: {say: "No. It had no ServiceAccount in the old namespace, or has checked in since.", goto: end}
      unknown: {say: Could not check the namespace. An agent that had registered needs a redeploy., goto: end}

  - id: force-redeploy
    use: redeploy-agent
