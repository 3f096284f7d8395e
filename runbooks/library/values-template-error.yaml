format: 1
id: values-template-error
title: A values template fails, and the bundle stops on every cluster
summary: |
  Fleet fills in ${ } in a bundle's Helm values for each cluster. If that fails for one cluster, usually because a label is missing, no cluster gets the update. What is deployed keeps running.
versions: Templates exist from 0.6. Some older releases fail in the same way on global.fleet.clusterLabels.
cure: Give templates a default, or set the label whenever a cluster is registered.
sources:
  - https://github.com/rancher/fleet/issues/2943
  - https://github.com/rancher/fleet/issues/1516
  - https://github.com/rancher/fleet/issues/689
  - https://fleet.rancher.io/ref-fleet-yaml
look_alikes:
  - {sign: 'A template of the chart fails, and the BundleDeployment reports it.', runbook: manifest-rejected}
  - {sign: The targeting error is about an options secret., runbook: options-secret-out-of-sync}
  - {sign: The Bundle shows 0/0 and no error., runbook: no-targets-matched}
target: bundles.fleet.cattle.io
stage: targeted
causes: [dependency-blocked, rollout-stalled]

message: error
cases:
  - id: unknown-name
    matches: 'executing "values" at <\$?\.(?!Cluster(?:Labels|Annotations|Values|Name|Namespace)\b)(?P<name>\w+)[^>]*>: map has no entry for key "(?P=name)"'
    example: >-
      targeting error: cluster edge in namespace fleet-default: failed to render helm values template: template:
      values:1:18: executing "values" at <.Values.colour>: map has no entry for key "Values"
    example_from: captured
    cause: Fleet's templates have no .{{ match.name }}. They are filled in before Helm runs, and only know about the cluster.
    do: Use .ClusterName, .ClusterNamespace, .ClusterLabels, .ClusterAnnotations or .ClusterValues. Upper and lower case matter.
  - id: key-missing
    matches:
      - 'at <\$?\.Cluster(Labels|Annotations|Values)\.[\w.]+>: (map has no entry|nil pointer)'
      - invalid_label_reference
    example: >-
      failed to render helm values template: template: values:2:26: executing "values" at <.ClusterLabels.colour>:
      map has no entry for key "colour"
    example_from: captured
    cause: A targeted cluster lacks a {{ place.noun }} that the values use.
    do: Set it on every targeted cluster, or give the template a default.
  - id: dns-function-removed
    matches: 'template: values:\d+: function "getHostByName" not defined'
    example: 'failed to parse helm values template: template: values:2: function "getHostByName" not defined'
    example_from: source
    cause: The values use getHostByName. Fleet removed that function on purpose in 0.12.19, 0.13.15, 0.14.10, 0.15.6 and 0.16.1.
    do: Give the application the host name itself. Or put the address into spec.templateValues of each Cluster, and read it from .ClusterValues.
  - id: shell-variable
    matches: 'template: values:\d+: function "(?P<name>(?-i:[A-Z][A-Z0-9_]*))" not defined'
    example: >-
      targeting error: cluster edge in namespace fleet-default: failed to parse helm values template: template:
      values:1: function "HOME" not defined
    example_from: captured
    cause: The values hold the variable {{ match.name }} for a shell or an application, and Fleet reads every ${ } as its own template.
    do: Escape it as ${`${NAME}`}. If the bundle uses none of Fleet's templates, set helm.disablePreProcess instead.
  - id: key-needs-index
    matches: 'template: values:\d+: bad character U\+002[DF]'
    example: >-
      targeting error: cluster edge in namespace fleet-default: failed to parse helm values template: template:
      values:1: bad character U+002D '-'
    example_from: captured
    cause: A name inside ${ } has a dash or a slash. A template cannot read such a label with a dot, even if the cluster has it.
    do: Write it as ${ index .ClusterLabels "example.com/my-label" }. If the text is meant for a shell, escape it as ${`${NAME}`}.
  - id: result-not-yaml
    matches: 'failed to interpret rendered template as helm values'
    example: >-
      targeting error: cluster edge in namespace fleet-default: failed to interpret rendered template as helm values:
      edge: a: b, error converting YAML to JSON: yaml: mapping values are not allowed in this context
    example_from: captured
    cause: The template works, but its result for this cluster is not valid YAML. A filled-in value may have a colon or several lines.
    do: Pass text through quote, and a list or a map through toJson, as in ${ .ClusterValues.hosts | toJson }.
  - id: template-invalid
    matches: ['failed to (render|parse) helm values template', 'template: values:\d+']
    example: 'failed to parse helm values template: template: values:3: unclosed action'
    example_from: source
    cause: A ${ } in the Helm values is not a valid template.
    do: Correct it, or escape it if it is meant for a shell or for the application.

probes:
  failures:
    value: target.status.conditions
    where: [{field: status, equals: "False"}, {field: message, matches_cases_of: values-template-error}]
  error: {value: "failures[0].message"}
  used:
    value: >-
      missing_key | capture('Cluster(?P<source>Labels|Annotations|Values)\\.(?P<key>[\\w.]+)')
    placeholder: Labels
  missing_key: {value: 'error | capture("at <\\$?\\.(Cluster[\\w.]+)>: (?:map has no entry|nil pointer)")'}
  old_label: {value: 'error | capture("invalid_label_reference (?:global.fleet.clusterLabels.)?([\\w./-]+)")'}
  key: {value: used.key or old_label, placeholder: KEY}
  place:
    first:
      - when: [{field: source, of: used, equals: Annotations}]
        value: '{"noun": "annotation", "path": "metadata.annotations", "verb": "annotate"}'
      - when: [{field: source, of: used, equals: Values}]
        value: '{"noun": "template value", "path": "spec.templateValues"}'
      - value: '{"noun": "label", "path": "metadata.labels", "verb": "label"}'
    placeholder: label
  key_path: {value: 'place.path ~ ("." ~ key if used else "[" ~ (key | to_json) ~ "]")'}
  clusters: {call: targeted_clusters, with: {owner: target}}
  lacking: {value: clusters, where: [{expr: not (item | field(key_path) | length)}]}
  unserved: {call: clusters_without_deployment, with: {bundle: target}}
  lacking_in_workspace:
    value: lacking
    where: [{field: metadata.namespace, equals: "{{ lacking[0].metadata.namespace }}"}]
    placeholder: CLUSTER

detect:
  # A cluster's own error is quoted after its state, and is not the Bundle's.
  where:
    - {condition: [Ready, Processed], status: false, matches_cases_of: values-template-error}
    - {some: failures, where: [{not: {field: message, matches: '^\w+\(\d+\) \['}}]}
  evidence:
    - >-
      The values of {{ target | path }} do not render{% if key %}: they use the {{ place.noun }} {{ key }}.
      {%- else %}: {{ error | excerpt }}{% endif %}
    - >-
      {% if key and lacking %}It is missing on {{ lacking | length }} of
      {{ clusters | count("targeted cluster") }}: {{ lacking | listing }}.{% endif %}

steps:
  - id: check-key
    title: Does a cluster lack a key?
    probe:
      that: [{expr: key}]
      present: {say: "Fleet stops at the first cluster without the {{ place.noun }} {{ key }}."}
      absent: {say: No. The template itself is wrong., goto: correct-template}
    teach: |
      The controller renders the values for all targets before it updates any BundleDeployment. Its message names one cluster at most, and the clusters that miss the update are mostly healthy ones.
    quiz:
      question: No cluster gets the new commit, and the Bundle says "map has no entry for key". Which clusters must you fix?
      answer: Every targeted cluster that lacks the key
      why: One is enough to stop them all, and Fleet reports only the first.
      wrong:
        - answer: Only the cluster that the message names
          why: The next one without the key then fails instead.
        - answer: Every cluster that is still on the old commit
          why: All clusters are on the old commit, also those that have the key and need no change.

  - id: add-key
    title: Add the key, or give it a default
    manual:
      either:
        - if: the clusters cannot be read
          when: [{expr: lacking is not seen}]
          do: Set the {{ place.noun }} {{ key }} on every targeted cluster.
        - if: the key is under spec.templateValues
          when: [{some: lacking}, {not: {expr: place.verb}}]
          do: >-
            Set the template value {{ key }} on {{ lacking | listing(50) }}, under spec.templateValues. A cluster whose
            targetCustomization does not use it does not need it.
        - if: a cluster lacks the label or annotation
          when: [{some: lacking}]
          do: >-
            Set the {{ place.noun }} {{ key }} on {{ lacking | listing(50) }}. A cluster whose targetCustomization does not
            use it does not need it.
          commands:
            - >-
              {{ kubectl | namespace(lacking[0].metadata.namespace) }} {{ place.verb }} clusters.fleet.cattle.io
              {% for name in lacking_in_workspace[:50] | field("metadata.name") %}{{ name }} {% endfor %}{{ key ~ "=VALUE" }}
        - do: Every targeted cluster has the {{ place.noun }} {{ key }} now. Fleet should render the values again shortly.
      also:
        - if: the key is a label
          when: [{field: verb, of: place, equals: label}]
          do: >-
            Other bundles may select clusters by this label, and would be installed or removed there. Under Rancher,
            set it on the Rancher cluster, because the Fleet Cluster is copied from that.
        - if: the values use a ${ } template
          when: [{expr: used}]
          do: Or use the text below instead of the template in fleet.yaml, with a DEFAULT of your choice.
          snippet: |
            ${ dig {{ key | split(".") | map("to_json") | join(" ") }} "DEFAULT" .Cluster{{ used.source }} }
    verify: &rendered
      within: 10m
      stages:
        - see: The values render
          that: [{none: failures}, {not: {condition: [Ready, Processed], status: false, matches: "[Tt]argeting error"}}]
        - see: Every targeted cluster has a BundleDeployment
          that: [{some: clusters}, {none: unserved}]
    then: end

  - id: correct-template
    title: Correct the template
    manual:
      with_cause: true
      do: |
        Correct the template in the values of {{ target.metadata.name }}. If the ${ } is meant for a shell or for the application, escape it as ${`${NAME}`}. If the bundle uses none of Fleet's templates, turn them off in fleet.yaml as below. Every cluster then gets the blocked update.
      snippet: |
        helm:
          disablePreProcess: true
    verify: *rendered
    quiz:
      question: A script in the Helm values uses ${HOME}, and Fleet says that the function "HOME" is not defined. What helps?
      answer: Escape it, or set helm.disablePreProcess
      why: Fleet treats every ${ } in the values as a Fleet template.
      wrong:
        - answer: Give each targeted cluster the label HOME
          why: Labels are read as .ClusterLabels.NAME. A bare word is a function.
        - answer: Put the whole script into single quotes
          why: Quotes are for YAML. Fleet fills in its templates inside quoted text too.
