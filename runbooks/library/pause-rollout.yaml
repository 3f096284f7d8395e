format: 1
id: pause-rollout
title: Pause a rollout
summary: |
  Stops a new version from reaching more clusters, by holding a GitRepo, a HelmOp or a Cluster. What is deployed already stays as it is. Use it to stop or freeze a bad rollout while you look for the cause.
versions: All. HelmOps exist from Fleet 0.13.
cure: Correct or roll back the bad version. Then lift the pause with resume-rollout.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/cmd/controller/target/partition.go
look_alikes:
  - {sign: The clusters that have the bad commit must get the older one back., runbook: pin-commit}
  - {sign: A rollout has stopped by itself., runbook: rollout-stalled}
target: gitrepos.fleet.cattle.io
other_targets: [helmops.fleet.cattle.io, clusters.fleet.cattle.io]

probes:
  rollout: {value: shared.rollout}
  version: {value: shared.rollout.version, placeholder: the new version}
  places: {value: "'Bundles' if target.kind == 'Cluster' else 'Clusters'", placeholder: Clusters}
  open_clusters:
    value: shared.rollout.clusters
    where: [{field: spec.paused, is: unset}]
    placeholder: clusters.fleet.cattle.io/CLUSTER
  cluster_managers: {call: managers_of, with: {objects: open_clusters}}

situation:
  - "{{ places }} that already have {{ version }}: {{ rollout.has | listing(20) or 'none' }}."
  - "{% if rollout.given %}{{ places }} that were given it, and have not applied it: {{ rollout.given | listing(20) }}.{% endif %}"
  - "{{ places }} that do not have all of it yet: {{ rollout.lacks | listing(20) or 'none' }}."

steps:
  - id: pause
    title: Pause it
    guards:
      - checks: it is not being deleted
        that: [{field: metadata.deletionTimestamp, is: unset}]
        otherwise: "{{ target | object }} is being deleted, and a pause does not stop that."
    warnings:
      - when: [{some: shared.rollout.has}]
        say: >-
          A pause takes nothing back. {{ places }} that already have {{ version }}: {{ rollout.has | listing }}.
      - when: [{field: kind, equals: Cluster}]
        say: >-
          This holds every Bundle on the cluster, also that of Fleet's agent. Fleet stops correcting drift there, and
          their status is no longer updated.
      - when: [{field: kind, equals: GitRepo}, {expr: shared.git_job_failed}]
        say: >-
          The last git job failed, and the pause only reaches the Bundles through a job. If the next one fails too, this
          run offers to pause the Clusters.
      - when: [{field: kind, equals: GitRepo}, {field: spec.disablePolling, is: set}]
        say: >-
          Polling is off, and this change makes Fleet fetch {{ shared.repo_ref }}. The pause holds what is new in it,
          but a Bundle that it no longer has is uninstalled.
      - {when: [{some: shared.target_manager}], say: "{{ shared.manager_warning }}"}
    fix:
      patch: {spec: {paused: true}}
      risk: low
      pending:
        when: [{field: spec.paused, is: set}]
        say: "{{ target | object }} is already paused, so nothing is written."
      follow_up: >-
        {{ target | object }} stays paused, and gets no update. Lift the pause with the runbook resume-rollout.
      on_undo: >-
        Without its pause, {{ target | object }} deploys its newest version, also if that is the bad one. The runbook
        resume-rollout shows first what that is.
    verify:
      within: 2m
      fail_if:
        - when: [{field: kind, equals: GitRepo}, {expr: shared.git_job_failed}]
          say: "The git job failed, so the pause has not reached the Bundles: {{ shared.job_error }}"
        - when: [{condition: Accepted, status: false}]
          say: >-
            Fleet does not accept the {{ target.kind }}, so the pause has not reached the Bundles:
            {{ (target | condition("Accepted")).message | excerpt }}
      stages:
        - see: The {{ target.kind }} is paused
          that: [{field: spec.paused, is: set}]
        - see: The pause has reached its Bundles, if it has any of its own
          that:
            - any:
                - {field: kind, equals: Cluster}
                - {none: shared.rollout.bundles, where: [{field: spec.paused, is: unset}]}
        - &held
          see: Every BundleDeployment is paused
          that: [{none: shared.rollout.deployments, where: [{field: spec.paused, is: unset}]}]
    then: end
    otherwise: pause-clusters

  - id: pause-clusters
    title: Pause its Clusters too
    if: the pause of a GitRepo or HelmOp has not reached its Bundles
    when: [{field: kind, not_equals: Cluster}, {some: shared.rollout.clusters}]
    explain: |
      The rollout of {{ target | object }} is not held yet. The pause of a Cluster needs no git job.
    warnings:
      - when: [{some: cluster_managers}]
        say: >-
          {{ cluster_managers[0].objects | listing }} is managed by {{ cluster_managers[0].name }}. That can undo this
          change {{ cluster_managers[0].undoes }}.
    fix:
      object: open_clusters
      patch: {spec: {paused: true}}
      risk: medium
      disrupts: >-
        Every Bundle on {{ open_clusters | count("cluster") }} is held, also those of other GitRepos and HelmOps:
        {{ open_clusters | listing(10) }}.
      follow_up: "{{ item | object }} stays paused, and gets no update. Lift the pause with the runbook resume-rollout."
      on_undo: Without their pause, the Clusters deploy the newest version of every Bundle.
    verify:
      within: 2m
      stages:
        - {see: Its Clusters are paused, that: [{some: shared.rollout.clusters}, {none: open_clusters}]}
        - *held
