format: 1
id: dependency-blocked
title: Bundles wait for a dependency that does not become ready
summary: |
  A bundle with dependsOn is deployed only when its dependencies are ready on the same cluster. A dependency that is not ready, has the wrong name or is not deployed there blocks every bundle that needs it. The waiting bundles are not the cause.
versions: All. From 0.15.0, acceptedStates can accept a dependency in states other than Ready.
cure: Name dependencies by their Bundle, which is GITREPO-PATH, and give them the targets of the bundles that need them.
sources:
  - https://github.com/rancher/fleet/issues/920
  - https://github.com/rancher/fleet/issues/1506
  - https://github.com/rancher/fleet/issues/2552
  - https://github.com/rancher/fleet/issues/4797
look_alikes:
  - {sign: 'A first rollout, in which each bundle waits a few minutes for the one before.'}
  - {sign: The dependency runs well and is only Modified., runbook: bundle-modified-drift}
  - {sign: The state is OutOfSync and there is no message., runbook: rollout-stalled}
target: bundledeployments.fleet.cattle.io
stage: applied
# It explains its own kind, so that all who wait for the same thing are one finding.
causes: [dependency-blocked, rollout-stalled]
after: [cluster-offline]

message: shared.deployment_error
cases:
  - id: dependency-unready
    when: [{some: blockage.roots}]
    cause: The dependency {{ root.name }} is {{ root.state }}.
    do: >-
      Get {{ blockage.roots | field("name") | listing }} ready. Do not change the waiting bundles: they then
      deploy automatically.
    commands:
      - "{{ kubectl | namespace(root.namespace) }} describe bundledeployments.fleet.cattle.io {{ root.name }}"
  - id: no-such-bundle
    when: [{field: reason, of: gap, equals: no-such-bundle}]
    cause: No Bundle matches {{ gap.wanted }}.
    do: >-
      Correct dependsOn in the fleet.yaml of {{ gap.wanted_by }}. A Bundle is named after its GitRepo and its
      path.{% if gap.nearest %} Similar names: {{ gap.nearest | listing }}.{% endif %}
    snippet: &nearest |
      {% if gap.nearest %}dependsOn:
        - name: {{ gap.nearest[0] | to_yaml }}{% endif %}
  - id: not-targeted
    when: [{field: reason, of: gap, equals: not-targeted}]
    cause: "{{ gap.nearest | listing }} exists, but is not deployed to this cluster."
    do: >-
      Add the cluster to its targets, or keep {{ gap.wanted_by }} off this cluster, which uninstalls any earlier
      version of it there.
  - id: labels-differ
    when: [{field: reason, of: gap, equals: labels-differ}]
    cause: "{{ gap.nearest | listing }} is on this cluster, but its BundleDeployment lacks the labels {{ gap.wanted }}."
    do: In the fleet.yaml of {{ gap.wanted_by }}, depend on it by name.
    snippet: *nearest
  - id: invalid-selector
    when: [{field: reason, of: gap, equals: invalid-selector}]
    cause: The selector {{ gap.wanted }} is not valid.
    do: Correct the selector under dependsOn in the fleet.yaml of {{ gap.wanted_by }}.
  - id: not-on-cluster
    when: [{expr: gap}]
    cause: Nothing on this cluster matches {{ gap.wanted }}.
    do: Check dependsOn in the fleet.yaml of {{ gap.wanted_by }}, and the targets of the dependency.
    snippet: *nearest
  - id: cycle
    when: [{some: blockage.cycle}]
    cause: "These bundles wait for each other: {{ blockage.cycle[1:] | listing }}."
    do: Remove the dependsOn entry of the one that must be deployed first.
  - id: waits
    matches: 'dependent bundle\(s\) are not ready'
    example: 'dependent bundle(s) are not ready: [platform-crds]'
    example_from: captured
    cause: A bundle that this one depends on is not ready.
    do: Follow dependsOn to the first bundle that is not ready by its own fault, and fix that one.
  - id: finds-no-dependency
    matches: no bundles matching labels
    example: 'list bundledeployments: no bundles matching labels fleet.cattle.io/bundle-name=crds in namespace a'
    example_from: captured
    cause: A bundle that this one depends on is not on this cluster.
    do: Check the name under dependsOn, and the targets of the dependency.

probes:
  blockage: {call: blocked_by, with: {deployment: target}}
  blockers: {call: blockers_of, with: {deployment: target}}
  root: {value: "blockage.roots[0]"}
  gap: {value: "blockage.missing[0]"}
  obstacle:
    first:
      - when: [{expr: root}]
        text: >-
          waits for {{ blockage.chain[1:] | join(", which waits for ") }},
          which is {{ root.state }}{{ ": " ~ (root.message | excerpt) if root.message else "." }}
      - when: [{expr: gap}]
        text: "is blocked: {{ gap.wanted_by }} depends on {{ gap.wanted }}, which is not on that cluster."
      - text: 'is blocked by a dependency cycle: {{ blockage.cycle | join(" waits for ") }}.'
    placeholder: waits for a dependency.
  waiting:
    value: shared.deployment_neighbours
    where: [{condition: Deployed, status: false, matches_cases_of: dependency-blocked}]
  building:
    list: gitrepos.fleet.cattle.io
    namespace: '{{ target.metadata.labels["fleet.cattle.io/bundle-namespace"] }}'
    where:
      - any:
          - {field: status.gitJobStatus, equals: InProgress}
          - all: [{age: "< 2m"}, {not: {field: status.gitJobStatus, in: [Current, Failed]}}]
  # The first seconds are for the next poll, and for Bundles of one commit that arrive one by one.
  cannot_pass:
    holds:
      - {condition: Deployed, status: false, older_than: 30s}
      - any: [{field: reason, of: gap, in: [no-such-bundle, invalid-selector]}, {some: blockage.cycle}]
      - none: building

detect:
  where:
    - {condition: Deployed, status: false, matches_cases_of: dependency-blocked}
    - any: [{condition: Deployed, status: false, older_than: 2m}, {expr: cannot_pass, if_unknown: false}]
    - {field: blocked, of: blockage, is: set}
    - any:
        - {condition: Deployed, status: false, older_than: 10m}
        - {condition: Deployed, status: false, matches_cases_of: dependency-blocked/finds-no-dependency}
        - some: blockage.cycle
  if_named: [{condition: Deployed, status: false, matches_cases_of: dependency-blocked}, {field: blocked, of: blockage, is: set}]
  affects: blockers
  behind: blockers
  evidence:
    - "{{ shared.deployment_name }} {{ obstacle }}"
    - "{% if waiting[1:] %}{{ waiting | count('bundle') }} wait on that cluster: {{ waiting | listing }}.{% endif %}"

steps:
  - id: find-cause
    title: Does the dependency exist on this cluster?
    probe:
      that: [{some: blockage.roots}]
      present: {say: "Yes. The chain ends at {{ root.name }}, which is {{ root.state }}."}
      absent: {say: The cause is not an unready bundle. The fault is in dependsOn or in the targets., goto: correct-dependency}
      unknown: {say: Could not check the other bundles of this cluster., end: could-not-tell}
    teach: |
      The agent looks for dependencies among the BundleDeployments of its own cluster, and checks again every 15 seconds. Its message names only the direct dependency, so follow the chain to its end.
    quiz:
      question: Twelve bundles on a cluster say "dependent bundle(s) are not ready". Where do you start?
      answer: At the bundle at the very end of the chain
      why: The others deploy by themselves once it is ready.
      wrong:
        - answer: At the bundle that has waited longest
          why: How long a bundle has waited does not show what it waits for. Follow dependsOn.
        - answer: At the agent that reports all twelve
          why: The agent works as it should. It holds a bundle back until its dependencies are ready.

  - id: mend-drift
    title: Fix the dependency's drift
    if: the dependency is Modified
    when: [{field: state, of: root, equals: Modified}]
    explain: Modified does not count as ready, even if the workload runs well.
    handover: {runbook: bundle-modified-drift, target: "blockers[0]"}

  - id: mend-root
    title: Fix the dependency
    manual: {with_cause: true}
    verify: &deployed
      within: 10m
      stages:
        - {see: The waiting bundle has been deployed, that: [{expr: shared.deployment_installed}]}
    then: end

  - id: correct-dependency
    title: Correct the dependency
    manual: {with_cause: true}
    verify: *deployed
    quiz:
      question: The GitRepo infra has a folder crds. A bundle depends on the name crds, and finds "no bundles matching labels". Why?
      answer: The Bundle of that folder is named infra-crds
      why: Fleet joins the GitRepo's name and the path.
      wrong:
        - answer: The Bundle of that folder is not ready yet
          why: Then the message would name it as not ready.
        - answer: The GitRepo infra matches no cluster at all
          why: That could hide a dependency too, but this name would be wrong on any cluster.
