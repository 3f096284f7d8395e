format: 1
id: resume-rollout
title: Resume a rollout that was held
summary: |
  Lifts the pause of a GitRepo, a HelmOp or a Cluster. Before you unpause it, the review shows what Fleet will then deploy, and where.
versions: All. HelmOps exist from Fleet 0.13.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/cmd/controller/target/partition.go
look_alikes:
  - {sign: The commit that waits is the bad one. Pin a good one first., runbook: pin-commit}
  - {sign: 'A Schedule, the rolloutStrategy or a fleet.yaml holds the rollout.', runbook: rollout-stalled}
target: gitrepos.fleet.cattle.io
other_targets: [helmops.fleet.cattle.io, clusters.fleet.cattle.io]
stage: fetched

probes:
  pause: {value: shared.pause}
  since:
    first:
      - when: [{field: time, of: pause, is: set, if_unknown: false}]
        text: "The pause was set with {{ pause.manager }}, whose last change was {{ pause.time | age }} ago."
  waiting:
    first:
      - {when: [{some: shared.rollout.waiting}], value: 'shared.rollout.waiting | join("; ")'}
      - when: [{none: shared.rollout.deployments}]
        text: "{{ shared.rollout.version }} on any cluster that it comes to target"
      - text: nothing new
    placeholder: what waits
  paused_bundles: {value: shared.rollout.bundles, where: [{field: spec.paused, is: set}]}

situation:
  - "{{ target | object }} is {{ 'paused' if target.spec.paused else 'not paused' }}."
  - "{{ since }}"
  - "{% if target.spec.paused %}The pause holds back {{ waiting }}.{% endif %}"

steps:
  - id: resume
    title: Lift the pause
    warnings:
      - when: [{some: shared.rollout.held_by}]
        say: "Some of it will still be held, by {{ shared.rollout.held_by | listing }}."
      - when: [{field: kind, equals: GitRepo}, {field: spec.revision, is: set}, {field: spec.branch, is: set}]
        say: >-
          It has both spec.revision and spec.branch. The git job then deploys the head of {{ target.spec.branch }},
          whatever commit Fleet shows. To deploy the revision, run pin-commit first.
      - when:
          - {field: kind, equals: GitRepo}
          - {field: spec.revision, is: unset}
          - any:
              - {field: spec.disablePolling, is: set}
              - {not: {field: status.lastPollingTriggered, newer_than: 2m}}
              - {condition: GitPolling, status: false}
        say: >-
          Fleet has not looked at the repository just now. The git job deploys {{ shared.repo_ref }}, which may be newer
          than {{ shared.rollout.version }}.
      - when: [{field: kind, equals: GitRepo}, {expr: shared.git_job_failed}]
        say: The last git job failed. Bundles that are paused stay so until a job succeeds.
      - {when: [{some: shared.target_manager}], say: "{{ shared.manager_warning }}"}
    fix:
      patch: {spec: {paused: false}}
      risk: medium
      disrupts: "Without the pause of {{ target | object }}, Fleet deploys {{ waiting }}."
      pending:
        when: [{field: spec.paused, is: unset}]
        say: "{{ target | object }} is not paused, so nothing is written."
      follow_up: >-
        {% if target.spec.revision %}{{ target | object }} is still pinned to {{ target.spec.revision }}, and gets no
        new commit.{% endif %}
      on_undo: "{{ target | object }} is paused again. What was deployed in the meantime stays."
    verify:
      within: 3m
      hold: 5s
      stop_if:
        - when: [{field: kind, equals: GitRepo}, {expr: shared.git_job_failed}]
          say: "The git job failed, so the Bundles are still paused: {{ shared.job_error }}"
        - when: [{field: kind, equals: GitRepo}, {expr: shared.git_job_done}, {some: paused_bundles}]
          say: >-
            No git job is running, and {{ paused_bundles | listing }} is still paused. Look for `paused` in its
            fleet.yaml.
      stages:
        - see: The {{ target.kind }} is not paused
          that: [{field: spec.paused, is: unset}]
        - see: Its own Bundles are not paused, if it has any
          that: [{any: [{field: kind, equals: Cluster}, {none: paused_bundles}]}]
        - see: This pause holds no BundleDeployment
          that: [{none: shared.rollout.free, where: [{field: spec.paused, is: set}]}]
