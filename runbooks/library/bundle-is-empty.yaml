format: 1
id: bundle-is-empty
title: A Bundle is Ready, but deploys nothing
summary: |
  Fleet has built a Bundle that holds no manifest and no chart. Helm installs an empty release, so every status is Ready. If the Bundle had a workload before, Helm has removed it.
versions: All.
cure: Run `fleet apply -o - NAME PATH` in the repository's CI, and check that each Bundle lists its files.
sources: [https://fleet.rancher.io/gitrepo-content]
symptoms: ['has nothing to deploy']
look_alikes:
  - {sign: There is no Bundle at all., runbook: git-job-failed}
  - {sign: The Bundle has files and targets no cluster., runbook: no-targets-matched}
  - {sign: "The folder only groups other bundles, or only labels a namespace."}
target: bundles.fleet.cattle.io
stage: built

cases:
  - id: oci-repo-ignored
    when: [{field: spec.helm.repo, matches: "^oci://"}, {field: spec.helm.chart, is: unset}]
    fleet: "<0.16.0"
    cause: fleet.yaml has an oci:// URL under helm.repo, as a HelmOp would. This Fleet downloads nothing unless helm.chart is set.
    bug: https://github.com/rancher/fleet/pull/4698
    fixed_in: 0.16.0
    do: Move the whole URL from helm.repo to helm.chart, and push.
  - id: chart-not-named
    when: [{field: spec.helm.repo, is: set}, {field: spec.helm.chart, is: unset}]
    cause: fleet.yaml has helm.repo and no helm.chart, so Fleet has downloaded no chart.
    do: Add helm.chart, and push. Fleet ignores a key that is misspelt or wrongly indented.
  - id: no-manifest-files
    when: [{some: other_files}]
    cause: Fleet deploys only files that end in .yaml, .yml or .json, and the folder has only {{ other_files | listing }}.
    do: Rename the manifests, or point spec.paths at the folder that has them. Then push.
  - id: only-options
    when: [{none: other_files}]
    cause: The folder gave Fleet only its fleet.yaml, which names no chart that Fleet can see.
    do: >-
      Check that chart and repo stand under helm, since Fleet ignores unknown keys. Check also that the manifests are
      committed in that folder, and that .fleetignore does not hide them.

probes:
  files: {value: target.spec.resources | field("name")}
  other_files: {value: files, where: [{not: {field: ., matches: '^(fleet\.ya?ml|\.fleetignore)$'}}]}
  deployments: {call: deployments_of, with: {owner: target}}
  empty: {call: is_empty, with: {bundle: target}}
  lists_nothing:
    holds:
      - {field: status.ready, of: "deployments[0]", is: set}
      # Earlier agents list no resources at all.
      - {field: version, of: fleet, version: ">=0.9.0", if_unknown: true}
      - {none: deployments, where: [{any: [{field: status.resources, is: set}, {field: status.ready, is: unset}]}]}

detect:
  where: [{field: status.summary.ready, is: set}, {expr: empty}]
  optional: true
  evidence: "{{ target | path }} is Ready, but has nothing to deploy."

notices:
  - where:
      - {field: status.summary.ready, is: set}
      - {field: "spec.resources[].name", matches: '(^|/)templates/'}
      - {expr: lists_nothing, if_unknown: false}
    evidence: >-
      It is Ready, and its release has no object on any cluster. A value may have turned the chart's
      templates off.

steps:
  - id: add-manifests
    title: Give the Bundle something to deploy
    manual:
      with_cause: true
      commands: ["{{ kubectl }} get bundles.fleet.cattle.io {{ target.metadata.name }} -o 'jsonpath={.spec.resources[*].name}'"]
    verify:
      within: 5m
      stages:
        - see: The Bundle deploys an object
          that: [{some: deployments, where: [{field: status.resources, is: set}]}]
    teach: |
      Ready means that every object of the release is ready. That is also true of a release with no objects.
    quiz:
      question: A new GitRepo is Ready on every cluster, and no pod has appeared. What do you check first?
      answer: Which files are in its Bundle
      why: An empty Bundle is Ready at once.
      wrong:
        - answer: Whether a forced sync helps
          why: The job builds the same empty Bundle again.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: What each cluster's agent logs
          why: The agents have installed what they were given.
