format: 1
id: rollout-stalled
title: A rollout is blocked
summary: |
  Fleet has a new version but does not deploy it to healthy clusters. Something is paused, a cluster is outside its schedule, or too many clusters are unavailable for the rolloutStrategy. Somebody set each of these limits on purpose.
versions: All.
cure: Record who set each pause and until when, and alert on rollouts that make no progress.
sources:
  - https://github.com/rancher/fleet/issues/192
  - https://github.com/rancher/fleet/issues/206
  - https://github.com/rancher/fleet/issues/2672
  - https://fleet.rancher.io/rollout
symptoms: ['OutOfSync\(\d+\)']
look_alikes:
  - {sign: 'The cluster has been given the new version, but its agent does not check in.', runbook: cluster-offline}
  - {sign: The Bundle reports an options secret., runbook: options-secret-out-of-sync}
  - {sign: The Bundles do not have the commit., runbook: gitrepo-not-syncing}
  - {sign: A rollout in partitions that is still making progress.}
target: bundles.fleet.cattle.io
stage: released
after: [cluster-offline]

cases:
  - id: paused
    when: [{field: spec.paused, is: set}]
    cause: Somebody set spec.paused.
    do: Find out who paused it, and why, before you unpause it.
  - id: outside-schedule
    when: [{expr: off_schedule}]
    cause: A Schedule lets this cluster deploy only at set times.
    do: Wait for the next window, or ask the Schedule's owner to widen it.
  - id: too-many-unavailable
    when: [{expr: budget_spent}]
    cause: The rolloutStrategy stops the rollout, because too many clusters are unavailable.
    do: Fix those clusters, or revert the commit.

probes:
  gitrepo_edited: {call: last_edit, with: {owner: gitrepo}}
  deployments: {call: deployments_of, with: {owner: target}}
  held: {value: deployments, where: [{field: spec.stagedDeploymentID, differs_from: item.spec.deploymentID}]}
  undelivered:
    value: deployments
    where: [{field: spec.stagedDeploymentID, differs_from: item.status.appliedDeploymentID}]
  unavailable:
    value: deployments
    where:
      - {field: spec.deploymentID, is: set}
      - any:
          - {field: status.ready, is: unset}
          - {field: status.appliedDeploymentID, differs_from: item.spec.deploymentID}
  # Behind a failed partition, Fleet does not even stage the new version.
  unstaged:
    value: deployments
    where:
      - {field: status.resourcesSha256Sum, of: bundle, is: set}
      - {field: spec.helmChartOptions, is: unset}
      - expr: bundle.status.resourcesSha256Sum[:61] not in item.spec.stagedDeploymentID
  off_schedule: {holds: [{field: status.scheduled, is: set}, {field: status.activeSchedule, is: unset}]}
  budget_spent:
    holds:
      - {field: status.unavailable, is: set}
      - any:
          - {not: {field: status.unavailable, below: "{{ target.status.maxUnavailable | default(0) }}"}}
          - {field: status.unavailablePartitions, above: "{{ target.status.maxUnavailablePartitions | default(0) }}"}
  first_blocker:
    value: unavailable[0].metadata.labels["fleet.cattle.io/cluster"] or unavailable[0].metadata.namespace
    placeholder: CLUSTER
  blockers:
    value: unavailable | field('metadata.labels["fleet.cattle.io/cluster"]') or first_blocker
    placeholder: the unavailable clusters
  first_complaint:
    value: unavailable[0] | field("status.conditions[status=False].message") | first | default("")

detect:
  - where:
      - {field: status.unavailable, is: set}
      - {field: spec.paused, is: unset}
      - {condition: Ready, status: false, older_than: 15m}
      - expr: budget_spent
      - any:
          - {some: held, where: [{field: spec.paused, is: unset}, {field: spec.offSchedule, is: unset}]}
          - all:
              - {field: status.unavailablePartitions, is: set}
              - any: [{field: status.summary.pending, is: set}, {some: unstaged}]
      - some: unavailable
    if_named: [{expr: budget_spent}, {some: held}, {some: unavailable}]
    affects: unavailable
    behind: unavailable
    evidence:
      - >-
        The rollout of {{ target | path }} has stopped at its limit, with
        {{ unavailable | count("cluster") }} unavailable.
      - "{{ first_blocker }} is not ready{{ ': ' ~ (first_complaint | excerpt) if first_complaint else '.' }}"
  - &paused
    target: gitrepos.fleet.cattle.io
    where: [{field: spec.paused, is: set}, {some: undelivered}, {not: {expr: shared.paused_in_this_shift}}]
    if_named: [{field: spec.paused, is: set}, {some: undelivered}]
    behind: target
    evidence: "{{ target.kind }} {{ target | path }} is paused, which blocks {{ undelivered | count('deployment') }}."
  - {<<: *paused, target: clusters.fleet.cattle.io}
  - <<: *paused
    target: bundles.fleet.cattle.io
    where:
      - {field: spec.paused, is: set}
      - {field: spec.paused, of: gitrepo, is: unset}
      - some: undelivered
      - not: {expr: shared.paused_in_this_shift}
      # A resume of the GitRepo only reaches the Bundle with a git job, which its status may not show.
      - not: {field: ., of: gitrepo_edited, newer_than: 2m, if_unknown: false}
    if_named: [{field: spec.paused, is: set}, {field: spec.paused, of: gitrepo, is: unset}, {some: undelivered}]
  - target: clusters.fleet.cattle.io
    where:
      - {field: status.scheduled, is: set}
      - {field: status.activeSchedule, is: unset}
      - {condition: Ready, status: false, older_than: 15m}
      - some: undelivered
    behind: target
    evidence: "{{ target | path }} is outside its schedule, which blocks {{ undelivered | count('deployment') }}."

notices:
  - &left-paused
    target: gitrepos.fleet.cattle.io
    where: [{field: spec.paused, is: set}]
    evidence: It is paused, and gets no update. The runbook resume-rollout shows what waits, and lifts the pause.
  - {<<: *left-paused, target: helmops.fleet.cattle.io}
  - {<<: *left-paused, target: clusters.fleet.cattle.io}

steps:
  - id: check-pause
    title: Is spec.paused set?
    probe:
      that: [{field: spec.paused, is: set}]
      present: {say: "Yes. Find out who paused it, and why, before you continue.", goto: unpause}
      absent: {say: It is not paused.}
    teach: |
      A new version is first written to spec.stagedDeploymentID of each BundleDeployment. The agent only sees it once the controller copies it to spec.deploymentID. A pause or the maxUnavailable limit stops that copy.
    quiz:
      question: A BundleDeployment's stagedDeploymentID differs from its deploymentID. What blocks it?
      answer: The controller, for a pause or a rollout limit
      why: The agent has not been asked to deploy it yet.
      wrong:
        - answer: The agent, which has not fetched the new version
          why: An offline agent shows as an outdated appliedDeploymentID.
        - answer: The git job, which has not finished the Bundle
          why: The version has been built. A newer one would be blocked too.

  - id: wait-for-window
    title: Wait for the schedule
    if: the cluster is outside its schedule
    when: [{expr: off_schedule}]
    manual:
      do: |
        A Schedule lets this cluster deploy only at set times, and the change is deployed in the next window. If it cannot wait, ask the Schedule's owner to widen it. That deploys every waiting change, on every cluster of that Schedule.
      commands:
        - "{{ kubectl }} get schedules.fleet.cattle.io -o yaml"
    verify:
      within: 10m
      stages:
        - &delivered {see: No deployment is blocked, that: [{some: deployments}, {none: undelivered}]}
    then: end

  - id: mend-blockers
    title: Fix the unavailable clusters
    manual:
      do: |
        Get {{ target.metadata.name }} ready on {{ blockers | listing }}, or revert the commit. The rollout then continues automatically. Raise the limits of rolloutStrategy in fleet.yaml only if the new version is not what broke them: the limit protects the other clusters from that version.
      commands:
        - >-
          {{ kubectl | namespace(unavailable[0].metadata.namespace) }} describe
          bundledeployments.fleet.cattle.io {{ target.metadata.name }}
    verify:
      within: 15m
      stages:
        - *delivered
        - see: The new version has reached every partition
          that: [{none: unstaged}, {field: status.summary.pending, is: unset}]
    then: end
    quiz:
      question: The first cluster got the new version and is crashing. The rest are OutOfSync. What do you do?
      answer: Fix the new version in Git, or revert it
      why: The limit protected the other clusters, and the rollout continues once that cluster is ready.
      wrong:
        - answer: Raise maxUnavailable, so that it goes on
          why: That sends the crashing version to every cluster.
        - answer: Take the first cluster out of the targets
          why: That uninstalls the workload there, and frees the rollout to send the crashing version to the next cluster.

  - id: unpause
    title: Unpause the rollout
    manual:
      do: Unpausing deploys every change that was made during the pause.
      either:
        - if: a Bundle is paused
          when: [{field: kind, equals: Bundle}]
          do: Remove paused from the Bundle's source too (fleet.yaml, a HelmOp or a ManagedChart), or the pause comes back.
        - do: If the {{ target.kind }} is itself kept in Git, change it there. The runbook resume-rollout shows first what would be deployed.
      commands:
        - >-
          {{ kubectl }} patch
          {{ shared.target_resource }} {{ target.metadata.name }}
          --type=merge -p '{"spec":{"paused":false}}'
    verify: {within: 10m, stages: [*delivered]}
