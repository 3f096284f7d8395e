format: 1
id: inline-chart
title: A chart next to fleet.yaml is missing its values.yaml
summary: |
  Fleet leaves every file named under valuesFiles out of the bundle, but only reads the top-level ones if helm.chart is set. A chart next to fleet.yaml that lists its own values.yaml therefore loses its defaults. It fails to render, or deploys with empty values.
versions: From 0.10.11, 0.11.6 and 0.12.0. From 0.11.10, 0.12.6 and 0.13.1, listing env/values.yaml drops the chart's values.yaml too.
cure: Set helm.chart wherever you use valuesFiles, and do not name any other values file values.yaml.
sources:
  - https://github.com/rancher/fleet/issues/3501
  - https://github.com/rancher/fleet/issues/2060
look_alikes:
  - {sign: The Bundle has its values.yaml. Then the template asks for a value that nobody set., runbook: manifest-rejected}
  - {sign: "The error is about ${ } in fleet.yaml's own values.", runbook: values-template-error}
  - {sign: "A chart next to fleet.yaml without valuesFiles needs no chart: line."}
requires: {fleet: [">=0.10.11,<0.11.0", ">=0.11.6"]}
target: bundles.fleet.cattle.io
stage: applied
causes: [manifest-rejected, dependency-blocked, rollout-stalled]

message: deployments | field("status.conditions[status=False].message")
cases:
  - id: namesake-listed
    when: [{some: namesakes}]
    cause: valuesFiles lists another file named values.yaml, so Fleet leaves out the chart's own values.yaml too.
    do: Rename that file, both in fleet.yaml and on disk.
  - id: defaults-missing
    matches: 'nil pointer evaluating|at <.*\.Values|index of (untyped nil|nil pointer)'
    unless: helm values template
    example: >-
      template: web/templates/a.yaml:6:18: executing "web/templates/a.yaml" at <.Values.look.colour>:
      nil pointer evaluating interface {}.colour
    example_from: captured
    cause: The chart renders without its values.yaml.
    do: &name-the-chart "Add chart: . under helm in fleet.yaml, and commit."
  - id: values-not-read
    when: [{expr: defaults_lost}]
    cause: helm.chart is not set, so Fleet leaves values.yaml out of the Bundle and does not read it.
    do: *name-the-chart

probes:
  deployments: {call: deployments_of, with: {owner: target}}
  failing:
    value: deployments
    where:
      - any:
          - {condition: [Deployed, Installed], status: false, matches_cases_of: inline-chart}
          - {condition: [Deployed, Installed], status: false, matches_cases_of: manifest-rejected/value-rejected}
          - {condition: [Deployed, Installed], status: false, matches_cases_of: manifest-rejected/schema-violated}
  listed:
    value: target | field("spec.helm.valuesFiles[]") + target | field("spec.targets[].helm.valuesFiles[]")
    where: [{field: ., matches: '(^|/)values\.yaml$'}]
  # These take the chart's own file with them, and chart: does not bring it back.
  namesakes:
    value: listed
    where: [{not: {field: ., in: [values.yaml, ./values.yaml]}}]
  for_some_targets:
    holds: [{field: "spec.targets[].helm.valuesFiles[]", in: [values.yaml, ./values.yaml]}]
  defaults_lost:
    holds:
      - {field: "spec.resources[].name", equals: Chart.yaml}
      - {not: {field: "spec.resources[].name", equals: values.yaml}}
      - {field: spec.helm.repo, is: unset}
      - any:
          - {field: spec.helm.chart, is: unset}
          - all: [{field: spec.helm.chart, in: [., ./]}, {some: namesakes}, {some: failing}]

detect:
  - where: [{condition: Ready, status: false}, {expr: defaults_lost}, {some: listed}, {some: failing}]
    affects: failing
    evidence:
      - &lost "{{ target | path }} contains Chart.yaml but no values.yaml."
      - &listed valuesFiles lists {{ listed | unique | list | listing }}.
      - &fails "It fails to render on {{ failing | count('cluster') }}."
  # With its values in a Secret, a Bundle no longer shows valuesFiles.
  - where:
      - {field: spec.valuesHash, is: set}
      - {condition: Ready, status: false}
      - expr: defaults_lost
      - some: failing
    affects: failing
    confidence: likely
    evidence: [*lost, *fails]
  - where:
      - {field: "spec.helm.valuesFiles[]", in: [values.yaml, ./values.yaml]}
      - expr: defaults_lost
    confidence: likely
    evidence: [*lost, *listed, "helm.chart is not set, so that file is not read either."]

steps:
  - id: check-files
    title: Is the chart's values.yaml missing from the Bundle?
    probe:
      that: [{expr: defaults_lost}]
      present: {say: "Yes. {{ target | path }} contains Chart.yaml but no values.yaml."}
      absent: {say: "No. The Bundle has its values.yaml, or names its chart."}
    teach: |
      A Bundle's spec.resources lists the files that Fleet packed. Compare their names with the folder in Git.
    quiz:
      question: A chart renders with helm template, but fails under Fleet with "nil pointer evaluating". Where do you look?
      answer: At the files in the Bundle's spec.resources
      why: If values.yaml is not among them, Helm has no defaults.
      wrong:
        - answer: At the labels of the clusters that it targets
          why: A missing label fails earlier, with a targeting error.
        - answer: At the state and the restarts of the agent's pod
          why: The agent works. It only reports the error.

  - id: edit-fleet-yaml
    title: Change fleet.yaml
    manual:
      do: |
        {% if gitrepo %}In {{ gitrepo.spec.repo }}, open{% else %}Open{% endif %} the fleet.yaml of {{ target.metadata.name }}.
      also:
        - if: valuesFiles lists a values.yaml in another folder
          when: [{some: namesakes}]
          do: Rename {{ namesakes | unique | list | listing }} to a name other than values.yaml, both in fleet.yaml and on disk.
        - if: targetCustomizations list values.yaml
          when: [{expr: for_some_targets}]
          do: Remove values.yaml from valuesFiles under targetCustomizations. Helm reads it anyway.
        - do: >-
            Make sure that helm has the line below, and commit. Values files that were ignored until now will take
            effect, so read them first.
          snippet: |
            helm:
              chart: .
    remember:
      commit: target.metadata.labels["fleet.cattle.io/commit"]
      deployed: deployments | field("spec.deploymentID") | unique | list
    verify:
      within: 10m
      stages:
        - see: The Bundle comes from a new commit
          optional: true
          that: [{field: 'metadata.labels["fleet.cattle.io/commit"]', differs_from: before.commit}]
        - see: The chart has its values
          that: [{not: {expr: defaults_lost}}]
        - see: Its clusters have deployed the new bundle
          that:
            - some: deployments
              where: [{not: {field: status.appliedDeploymentID, in: "{{ before.deployed }}"}}, {field: status.ready, is: set}]
            - none: failing
    quiz:
      question: fleet.yaml lists values.yaml under valuesFiles, and names no chart. What is the fix?
      answer: "Add chart: . under helm in fleet.yaml"
      why: Fleet then reads the listed files, and passes their values to Helm.
      wrong:
        - answer: Set spec.helm.chart to . in the Bundle
          why: The files are read when the Bundle is built, and the next sync overwrites the patch.
          fix: {risk: medium, patch: {spec: {helm: {chart: .}}}}
        - answer: "Add chart: . at the top of values.yaml"
          why: That only makes a Helm value named chart. Fleet reads its options from fleet.yaml.
