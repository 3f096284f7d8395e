format: 1
id: bundle-options-rejected
title: fleet-controller rejects an option of a Bundle
summary: |
  The Bundle exists, but the controller cannot use its selectors, its rollout strategy or another option. It stops before it has updated the BundleDeployments, so the change does not reach the clusters.
versions: All. Only newer versions have downstreamResources and Policies.
cure: Try each change of the targets or of fleet.yaml in a test workspace first.
sources: [https://fleet.rancher.io/ref-fleet-yaml, https://fleet.rancher.io/gitrepo-targets]
symptoms: [is not set on the Bundle]
look_alikes:
  - {sign: The selector is valid and matches no cluster., runbook: no-targets-matched}
  - {sign: "The error is about ${ } in the Helm values.", runbook: values-template-error}
  - {sign: The message starts with a state and a cluster. Then it comes from the agent., runbook: manifest-rejected}
target: bundles.fleet.cattle.io
stage: targeted
causes: [controller-keeps-retrying, agent-not-applying, no-targets-matched, dependency-blocked, rollout-stalled]

message: own_error
cases:
  - id: selector-operator
    matches: '"(?P<operator>[^"]*)" is not a valid (?:label|pod) selector operator'
    example: 'targeting error: "in" is not a valid label selector operator'
    example_from: captured
    cause: A selector has the operator "{{ match.operator }}". One wrong selector stops the Bundle for all of its targets.
    do: Use In, NotIn, Exists or DoesNotExist, with exactly these capitals. For one value, use In with a list of one.
  - id: selector-values
    matches: 'operators, values set can.t be empty|values set must be empty for exists'
    example:
      - >-
        targeting error: values: Invalid value: null: for 'in', 'notin' operators, values set can't be empty
      - >-
        targeting error: values: Invalid value: []string(nil): for 'in', 'notin' operators, values set can't be empty
    example_from: [captured, captured]
    cause: The values of a selector do not fit its operator. One wrong selector stops the Bundle for all of its targets.
    do: Give In and NotIn a list under values, and give Exists and DoesNotExist none.
  - id: selector-label
    matches: '(?:^|targeting error: |selector: )\[?(?:key|values\[\d+\]\[[^\]]*\]): Invalid value: "(?P<text>[^"]*)"'
    example: 'targeting error: values[0][env]: Invalid value: "prod*": a valid label must be an empty string'
    example_from: captured
    cause: A selector holds "{{ match.text }}", which no label can be. Selectors have no wildcards, templates or lists with commas.
    do: Write the exact label. For several values, use matchExpressions with the operator In.
  - id: rollout-number
    matches: 'invalid maxUnavailable, must be int or percentage|(?:from targets|update partitions): failed to parse \S*%'
    example: >-
      failed to reset bundle status from targets: invalid maxUnavailable, must be int or percentage (ending with %):
      half
    example_from: captured
    cause: >-
      A size under rolloutStrategy is not a number or a percentage. The message says maxUnavailable for
      maxUnavailablePartitions and autoPartitionSize too.
    do: Write each of the three as a whole number such as 2, or as a percentage such as 25%.
  - id: copy-kind
    matches: 'unsupported kind for object to copy to downstream: "(?P<kind>[^"]*)"'
    example: >-
      failed to clone config maps and secrets downstream: unsupported kind for object to copy to downstream:
      "Certificate"
    example_from: captured
    cause: downstreamResources lists the kind {{ match.kind }}, but Fleet copies only Secrets and ConfigMaps.
    do: Remove that entry, and put the object among the bundle's manifests.
  - id: account-required
    matches: 'serviceAccount is required by Policy but is not set on the Bundle'
    example: 'serviceAccount is required by Policy but is not set on the Bundle'
    example_from: source
    cause: A Policy of this workspace does not let bundles deploy with the agent's own rights.
    do: Set serviceAccount to one that the Policy allows. It must exist in the agent's namespace on every targeted cluster.
    commands: &policies ["{{ kubectl }} get policies.fleet.cattle.io -o yaml"]
  - id: target-account-refused
    matches: 'disallowed serviceAccount (?P<account>\S+) in target (?P<name>[^:]*):'
    example: 'disallowed serviceAccount admin in target prod: admin not in allowed set [team-deployer]'
    example_from: source
    cause: The target {{ match.name }} overrides the ServiceAccount with {{ match.account }}, which the workspace's Policy does not allow.
    do: Remove serviceAccount from that entry of targetCustomizations, or ask the Policy's owner to allow it.
    commands: *policies
  - id: account-refused
    when: [{expr: refused_account}]
    cause: The Bundle asks for the ServiceAccount {{ refused_account }}, which the workspace's Policy does not allow.
    do: Use a ServiceAccount from the list in the message, or ask the Policy's owner to allow this one.
    commands: *policies
  - id: chart-version-has-v
    fleet: ==0.13.0
    when:
      - &v-refused
        all:
          - {field: spec.helm.version, matches: '^v\d+\.\d+\.\d+$'}
          - {field: ., of: own_error, matches: ^chart version cannot be deployed}
    cause: The chart repository writes its versions with a v in front, and this version of Fleet refuses those for a HelmOp.
    do: Upgrade Fleet. Until then, deploy this chart with a GitRepo.
    bug: https://github.com/rancher/fleet/issues/3953
    fixed_in: [0.13.1, 0.14.0]
  - id: copy-source-missing
    when: [{some: absent_copies}]
    cause: >-
      downstreamResources lists {{ absent_copies | field("name") | listing }}, which the Bundle's namespace does not
      have. Fleet keeps trying, and puts no error into the status.
    do: Create it in {{ target.metadata.namespace }} on the management cluster. Fleet copies it to every targeted cluster.

probes:
  # A cluster's own error is quoted after its state, and is not the Bundle's.
  failures:
    value: target.status.conditions
    where: [{field: status, equals: "False"}, {not: {field: message, matches: '^\w+\(\d+\) \['}}]
  own_error: {value: 'failures[0].message | default("")'}
  refused_account: {value: 'own_error | capture("^disallowed serviceAccount ([^ :]+):")'}
  secrets: {list: secrets, namespace: "{{ target.metadata.namespace }}"}
  config_maps: {list: configmaps, namespace: "{{ target.metadata.namespace }}"}
  absent_copies:
    value: target | field("spec.downstreamResources[]")
    where:
      - any:
          - all: [{field: kind, matches: '(?i)^secret$'}, {expr: item.name not in (secrets | field("metadata.name"))}]
          - all: [{field: kind, matches: '(?i)^configmap$'}, {expr: item.name not in (config_maps | field("metadata.name"))}]
  unserved: {call: clusters_without_deployment, with: {bundle: target}}

detect:
  - where:
      - {condition: [Ready, Processed], status: false}
      - any: [{field: ., of: own_error, matches_cases_of: bundle-options-rejected}, {expr: refused_account}, *v-refused]
    evidence: "Fleet rejects {{ target | path }}: {{ own_error | excerpt }}"
  # The Secret may be created a moment after the Bundle.
  - where:
      - {field: spec.downstreamResources, is: set}
      - {field: metadata.generation, differs_from: target.status.observedGeneration}
      - {field: metadata.deletionTimestamp, is: unset}
      - {age: "> 30s"}
      - some: absent_copies
    evidence: '{{ target | path }} waits for {{ absent_copies | field("name") | listing }}, which Fleet must copy downstream.'

steps:
  - id: correct-option
    title: Correct the option
    manual:
      with_cause: true
      also:
        - if: the fault is in a selector
          when: [{field: id, of: cause, matches: ^selector-}]
          do: >-
            Look under targets in the GitRepo or HelmOp, and under targetCustomizations in fleet.yaml. Check which
            clusters the corrected selector matches: Fleet uninstalls the bundle from those that it no longer targets.
        - do: Change the source of the Bundle. Fleet overwrites an edit of a Bundle that comes from a GitRepo or a HelmOp.
    verify:
      stages:
        - {see: The controller accepts the Bundle, that: [{none: failures}, {none: absent_copies}]}
        - {see: Every targeted cluster has a BundleDeployment, that: [{none: unserved}]}
    teach: |
      The API server checks only the shape of a Bundle. The controller finds wrong selectors and sizes later, and reports them in the Bundle's own Ready condition.
    quiz:
      question: One of three targets of a Bundle has a selector that is not valid. Which clusters get the new commit?
      answer: No cluster of any of the three targets
      why: The controller reads all selectors before it updates any BundleDeployment.
      wrong:
        - answer: The clusters of the other two targets
          why: Fleet does not skip a wrong selector. It stops.
        - answer: Every cluster of the Bundle's workspace
          why: Only an empty selector matches every cluster.
