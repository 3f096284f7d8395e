format: 1
id: shard-unserved
title: An object is assigned to a shard that has no controller
summary: |
  The label fleet.cattle.io/shard-ref assigns an object to the controllers of that shard. The default controllers skip every object that has the label, even an empty one. If the shard does not exist, no controller reconciles the object and nothing reports an error.
versions: From 0.10.
cure: Correct the label wherever the object is defined. Move objects off a shard before you remove it from the chart's values.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/pkg/sharding/sharding.go
  - https://github.com/rancher/fleet/blob/v0.16.1/charts/fleet/templates/deployment.yaml
symptoms:
  - 'fleet\.cattle\.io/shard-ref'
look_alikes:
  - {sign: "The shard's Deployment exists, but its pod fails.", runbook: fleet-pod-failing}
  - {sign: The GitRepo has no such label., runbook: gitrepo-not-syncing}
requires: {fleet: ">=0.10.0"}
target: gitrepos.fleet.cattle.io
stage: controllers
causes: [gitrepo-not-syncing, git-job-failed, webhook-not-triggering, deletion-stuck]

cases:
  - id: empty-label
    when: [{not: {expr: shard}}]
    cause: The label fleet.cattle.io/shard-ref is empty, and the default controllers skip every object that has it.
    do: Remove the label. {{ consequence }}
  - id: no-such-shard
    when: [{expr: unserved}]
    cause: No controller runs for the shard {{ shard }}.
    do: Remove or correct the label, or add the shard to Fleet's chart. {{ consequence }}

inputs:
  shard:
    ask: Which shard should handle the object?
    choices: shards

probes:
  shard: {value: 'target.metadata.labels["fleet.cattle.io/shard-ref"]', placeholder: SHARD}
  consequence:
    text: Fleet then deploys what the object contains now. If the object is being deleted, Fleet uninstalls its workloads.
  controllers:
    list: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: spec.template.metadata.labels.app, equals: fleet-controller}
      - {field: 'spec.template.metadata.labels["fleet.cattle.io/shard-id"]', is: set}
      - {field: spec.replicas, above: 0}
  shards:
    value: controllers | field('spec.template.metadata.labels["fleet.cattle.io/shard-id"]') | sort
  unserved:
    holds:
      - any:
          - {field: ., of: shard, is: unset}
          - none: controllers
            where: [{field: 'spec.template.metadata.labels["fleet.cattle.io/shard-id"]', equals: "{{ shard }}"}]
  assignment: {value: '"is assigned to the shard " ~ shard if shard else "has an empty shard-ref label"'}
  stranded_bundles:
    value: shared.repo_bundles
    where: [{field: 'metadata.labels["fleet.cattle.io/shard-ref"]', differs_from: shard}]
  picked_up:
    holds:
      - any:
          - {field: status.observedGeneration, is: set, differs_from: before.observed}
          - {field: status.lastPollingTriggered, is: set, differs_from: before.polled}
          - all: [{field: status.conditions, is: set}, {expr: not before.conditions}]

detect:
  - labels: fleet.cattle.io/shard-ref
    where: [{expr: unserved}]
    evidence: "{{ target | path }} {{ assignment }}, so no controller handles it."
  # A dump has no Deployments, but shows that nothing has touched the GitRepo.
  - labels: fleet.cattle.io/shard-ref
    where: [{field: status.conditions, is: unset}, {field: metadata.finalizers, is: unset}, {age: "> 30s"}]
    confirm: [{expr: unserved}]
    evidence: "{{ target | path }} {{ assignment }}, and no controller has reconciled it."
  - target: helmops.fleet.cattle.io
    labels: fleet.cattle.io/shard-ref
    where: [{expr: unserved}]
    evidence: "{{ target | path }} {{ assignment }}, so no controller handles it."
  # A Bundle keeps its GitRepo's old label until a job runs.
  - target: bundles.fleet.cattle.io
    labels: fleet.cattle.io/shard-ref,!fleet.cattle.io/fleet-helm-name
    where:
      - expr: unserved
      - any:
          - none: gitrepo
          - {field: 'metadata.labels["fleet.cattle.io/shard-ref"]', of: gitrepo, differs_from: shard}
    evidence: "The Bundle {{ target | path }} {{ assignment }}, so no controller handles it."

steps:
  - id: check-shards
    title: Which shards exist?
    probe:
      that: [{some: controllers}]
      present: {say: "These shards run in addition to the default controllers: {{ shards | listing(20) }}."}
      absent: {say: There are no shards. Only the default controllers run.}
      unknown: {say: Could not check the controllers.}
    teach: |
      An object with no status and no finalizer has never been reconciled. A controller that failed on it would have written an error.
    quiz:
      question: A GitRepo has the label shard-ref with an empty value. Who handles it?
      answer: None of the controllers of Fleet
      why: The default controllers take only objects without the label.
      wrong:
        - answer: The default controllers
          why: Their shard-id is empty, but they check that the label is absent.
        - answer: The shard that is least busy
          why: Fleet does not balance shards.

  - id: choose-way
    title: Which controllers should handle the object?
    choose:
      - {label: The default controllers, goto: remove-label}
      - {label: A shard that exists, when: [{some: controllers}], goto: ask-shard}
      - {label: "The shard {{ shard }}, which I will add", when: [{expr: shard}], goto: add-shard}

  - id: remove-label
    title: Move the object to the default controllers
    guards: &not_served
      - checks: no controller handles the object now
        that: [{expr: unserved}]
        otherwise: The shard {{ shard }} has a controller. Look at its pods instead.
    warnings:
      - say: Fleet will deploy what {{ target | path }} contains now. A shard may have had its own nodes or network.
      - when: [{field: metadata.deletionTimestamp, is: set}]
        say: "{{ target | path }} is being deleted. The deletion will continue, and uninstall its workloads."
    remember: &progress
      observed: target.status.observedGeneration
      polled: target.status.lastPollingTriggered
      conditions: target | field("status.conditions[]") | length
    fix:
      patch: {metadata: {labels: {fleet.cattle.io/shard-ref: null}}}
      risk: medium
      follow_up: Remove the label wherever {{ target | path }} is defined.
    verify: &taken_up
      within: 2m
      resolves: false
      stages:
        - {see: A controller has reconciled the object, that: [{expr: picked_up}]}
    then: force-sync
    quiz:
      question: A GitRepo names a shard that was removed. How do you get it to sync again?
      answer: Remove its label shard-ref altogether
      why: The default controllers then handle it.
      wrong:
        - answer: Force a sync, so that a controller takes it
          why: No controller reads the request.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Set the GitRepo's label shard-ref to be empty
          why: The default controllers skip every object that has the label, even an empty one.

  - id: ask-shard
    title: Choose the shard
    ask: shard

  - id: move-to-shard
    title: Move the object to that shard
    guards: *not_served
    warnings:
      - say: Fleet will deploy what {{ target | path }} contains now.
      - when: [{field: metadata.deletionTimestamp, is: set}]
        say: "{{ target | path }} is being deleted. The deletion will continue, and uninstall its workloads."
    remember: *progress
    fix:
      patch: {metadata: {labels: {fleet.cattle.io/shard-ref: "{{ inputs.shard }}"}}}
      risk: medium
      follow_up: Change the label wherever {{ target | path }} is defined.
    verify: *taken_up
    then: force-sync

  - id: add-shard
    title: Add the shard
    manual:
      do: |
        Add the shard to {{ shared.chart_values_home }}, and keep the shards that are there. {{ shared.chart_values_reach }}
      snippet: |
        shards:
          - id: {{ shard | to_json }}
    remember: *progress
    verify:
      resolves: false
      stages:
        - {see: The shard has a controller, that: [{not: {expr: unserved}}]}
        - {see: A controller has reconciled the object, that: [{expr: picked_up}]}

  - id: force-sync
    use: force-sync
    if: the GitRepo's Bundles still have the old label
    when: [{field: kind, equals: GitRepo}, {some: stranded_bundles}]
    explain: "{{ stranded_bundles | listing }} still have the old label. Only a git job updates it."
    verify:
      resolves: false
      stages:
        - {see: The Bundles have the GitRepo's shard, that: [{none: stranded_bundles}]}

  - id: catches-up
    title: Verify that the object is up to date
    verify:
      stages:
        - see: Fleet has processed the object without an error
          that:
            - any:
                - all: [{field: kind, equals: HelmOp}, {condition: Accepted, status: true}]
                - all: [{field: kind, equals: GitRepo}, {expr: shared.fetch_recovered}, {none: stranded_bundles}]
                - all:
                    - {field: kind, equals: Bundle}
                    - {field: status.observedGeneration, equals: "{{ target.metadata.generation }}"}
