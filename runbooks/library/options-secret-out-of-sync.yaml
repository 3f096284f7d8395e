format: 1
id: options-secret-out-of-sync
title: A BundleDeployment and its values Secret do not match
summary: |
  Fleet keeps each BundleDeployment's Helm values in a Secret, and their hash in the BundleDeployment. It writes the two separately. If one write is lost, the controller stops at that cluster, and the bundle's rollout stops with it.
versions: Reported on 0.13 and 0.14. From 0.15.3 the controller corrects a wrong hash itself. No release up to 0.16.1 recreates a missing Secret.
cure: For a wrong hash, upgrade to Fleet 0.15.3 or later. For a missing Secret, find out what deleted it.
sources:
  - https://github.com/rancher/fleet/issues/4253
  - https://github.com/rancher/fleet/issues/4613
  - https://github.com/rancher/fleet/issues/4962
look_alikes:
  - {sign: The message shows for a moment during a rollout.}
  - {sign: The agent says that content does not match a hash., runbook: bundle-hash-mismatch}
  - {sign: The targeting error is about a template., runbook: values-template-error}
target: bundles.fleet.cattle.io
stage: targeted
causes: [dependency-blocked, rollout-stalled]
after: [cluster-namespace-missing]

message: failures | field("message")
cases:
  - id: secret-missing
    matches: &no-secret failed to get options secret for bundledeployment
    and_matches: not found
    when: [{none: secret, if_unknown: true}]
    example: 'targeting error: failed to get options secret for bundledeployment cluster-a/shop-web: Secret "shop-web" not found'
    example_from: report
    cause: &lost The Secret with a BundleDeployment's Helm values is missing, and Fleet does not recreate it.
    do: &restore Restore that Secret. Do not delete the BundleDeployment, and do not create an empty Secret.
  - id: secret-not-read
    matches: *no-secret
    unless: not found
    example: 'targeting error: failed to get options secret for bundledeployment cluster-a/shop-web: etcdserver: request timed out'
    example_from: source
    cause: fleet-controller could not read the Secret with a BundleDeployment's Helm values.
    do: Fix the error at the end of the message. Do not delete the BundleDeployment.
  - {id: waits-for-values, when: [{some: without_secret}, {not: {expr: named}}], cause: *lost, do: *restore}
  - id: hash-never-corrected
    matches: &wrong-hash hash mismatch between secret and bundledeployment
    fleet: [">=0.10.11,<0.11.0", ">=0.11.6,<0.12.0", ">=0.12.1,<0.15.3"]
    example: &mismatch retrying, hash mismatch between secret and bundledeployment
    example_from: report
    cause: &differs A BundleDeployment's valuesHash does not match its Secret, because one of the two writes was lost.
    bug: https://github.com/rancher/fleet/pull/4963
    fixed_in: [0.15.3, 0.16.0]
    do: Upgrade Fleet. Do not delete the BundleDeployment.
  - id: hash-outdated
    matches: *wrong-hash
    example: *mismatch
    example_from: report
    cause: *differs
    do: >-
      From Fleet 0.15.3 the controller corrects that itself, so read its log for what stops it. Before that, upgrade.
      Do not delete the BundleDeployment.

probes:
  failures:
    value: target.status.conditions
    where: [{field: status, equals: "False"}, {field: message, matches: &wordings [*no-secret, *wrong-hash]}]
  named: {value: 'failures[0].message | capture("for bundledeployment (?P<namespace>[\\w-]+)/(?P<name>[\\w.-]+)")'}
  secret: {get: secrets, namespace: "{{ named.namespace }}", name: "{{ named.name }}"}
  deployments: {call: deployments_of, with: {owner: target}}
  waiting: {value: deployments, where: [{field: spec.waitingForValues, is: set}]}
  # While the controller corrects a hash, the BundleDeployment waits too, and has none.
  without_secret:
    value: deployments
    where:
      - any:
          - all: [{field: spec.waitingForValues, is: set}, {field: spec.valuesHash, is: set}]
          - all: [{expr: named}, {field: metadata.namespace, equals: "{{ named.namespace }}"}]
  lost: {value: "without_secret[0]"}
  lost_metadata: {value: '{"name": lost.metadata.name, "namespace": lost.metadata.namespace}'}
  # The same hash means the same values.
  twins:
    value: deployments
    where:
      - {field: spec.valuesHash, is: set, equals: "{{ lost.spec.valuesHash }}"}
      - {field: spec.waitingForValues, is: unset}
      - {field: metadata.namespace, differs_from: lost.metadata.namespace}
  twin_namespace: {value: "twins[0].metadata.namespace", placeholder: OTHER_NAMESPACE}
  unserved: {call: clusters_without_deployment, with: {bundle: target}}
  log:
    logs: app=fleet-controller
    namespace: "{{ fleet.namespace }}"
    container: fleet-controller
    matches: *wordings
  # The condition can flap, which keeps it young. The log shows how long that has gone on.
  earlier:
    value: log
    where:
      - {field: time, older_than: 5m}
      - expr: item.text is matching('["/]' ~ (target.metadata.name | regex_escape) ~ '[", ]')

detect:
  - where:
      - {condition: Ready, status: false, matches: *wordings}
      - any:
          - {condition: Ready, status: false, older_than: 5m}
          - some: earlier
          - all: [{condition: Ready, status: false, older_than: 30s}, {expr: named and not secret, if_unknown: false}]
    if_named: [{any: [{some: failures}, {some: waiting}]}]
    evidence: "{{ target | path }} is stuck: {{ failures[0].message | excerpt }}"
  - where:
      - {condition: Ready, status: false, older_than: 15m}
      - {field: spec.valuesHash, is: set}
      - some: waiting
    evidence: "{{ target | path }} is stuck: {{ waiting | count('BundleDeployment waits', 'BundleDeployments wait') }} for a values Secret."

steps:
  - id: check-secret
    title: Does the Secret exist?
    if: the message names a BundleDeployment
    when: [{expr: named}]
    probe:
      that: [{some: secret}]
      present: {say: "{{ secret | path }} exists now. The error may clear at the controller's next attempt."}
      absent: {say: "{{ named.namespace }}/{{ named.name }} does not exist."}
      unknown: {say: Could not check the Secret. The controller's message is enough to confirm the problem.}
    teach: |
      The Secret has the name and the namespace of its BundleDeployment. The controller checks all of a Bundle's Secrets before it writes any, so it never reaches the write that would correct one.
    quiz:
      question: A Bundle says "hash mismatch between secret and bundledeployment". What does not match?
      answer: A BundleDeployment's valuesHash and its values Secret
      why: They are two objects on the management cluster, and one missed an update.
      wrong:
        - answer: The bundle's Content and the checksum in its name
          why: That is the agent's "content does not match hash", another incident.
        - answer: The GitRepo's commit and the label of its Bundle
          why: Fleet reports no error for that.

  - id: restore-secret
    title: Restore the Secret
    if: the Secret is missing
    when:
      - some: without_secret
      - expr: not (named and secret is seen and secret)
    manual:
      do: |
        {{ lost | path }} is missing its Secret. No Fleet release up to 0.16.1 recreates it, so an upgrade or a forced sync does not help. What is deployed keeps running. Once the Secret is back, the blocked rollout continues.
        Do not delete the BundleDeployment: that uninstalls the workload. Do not create an empty Secret: that may deploy the workload without its values.
      either:
        - if: another BundleDeployment of the Bundle has the same spec.valuesHash
          when: [{some: twins}]
          do: >-
            Another cluster has exactly the same values, because its valuesHash is the same. The command copies its
            Secret, and changes nothing else.
          commands:
            - >-
              {{ kubectl | namespace(twin_namespace) }} get secret {{ lost.metadata.name }} -o json
              | kubectl --context {{ context }} patch --local -f - -o json --type json
              -p {{ [{"op": "replace", "path": "/metadata", "value": lost_metadata}] | to_json }}
              | kubectl --context {{ context }} create -f -
        - do: >-
            No other cluster has the same values. Restore that one Secret from a backup of etcd, without its
            ownerReferences. Rancher's backups leave it out.
    verify: &recovered
      within: 15m
      hold: 2m
      stages:
        - see: The controller reports no Secret or targeting error
          that: [{none: failures}, {none: waiting}, {not: {condition: Ready, status: false, matches: "[Tt]argeting error"}}]
        - see: Every targeted cluster has a BundleDeployment
          that: [{some: deployments}, {none: unserved}]
    then: end

  - id: check-version
    title: Can this Fleet version correct the hash?
    probe:
      that: [{field: version, of: fleet, version: ">=0.15.3"}]
      present: {say: "Fleet {{ fleet.version }} should have corrected it by now.", goto: read-log}
      absent: {say: "No. Fleet {{ fleet.version }} does not correct a wrong hash."}
      unknown: {say: Could not check Fleet's version.}

  - id: upgrade
    title: Upgrade Fleet
    manual:
      do: |
        There is no safe fix on the cluster. Upgrade to Fleet 0.15.3 or later; under Rancher, that means upgrading Rancher. Plan it like any upgrade: it restarts the controllers and every agent. What is deployed keeps running until then.
        A forced sync does not help. Do not delete the BundleDeployment: that uninstalls the workload. Do not create an empty Secret: that may deploy the workload without its values.
    verify: *recovered
    then: end
    quiz:
      question: The rollout has been stuck on a hash mismatch for an hour. What is safe?
      answer: Leave the objects alone, and upgrade Fleet
      why: The workloads keep running, and a newer controller writes the Secret again.
      wrong:
        - answer: Clear valuesHash in the BundleDeployment
          why: The agent could then deploy the chart without its values.
        - answer: Create an empty Secret of the same name
          why: The hash still differs, and forcing it to match deploys without values.
        - answer: Force a sync, to write the Secret again
          why: The controller fails at the same check.
          fix: {risk: low, object: gitrepo, patch: {spec: {forceSyncGeneration: 1}}}

  - id: read-log
    title: Find out what stops the controller
    manual:
      do: |
        Check the controller's log to find out why it cannot write the Secret, such as a quota or an admission policy. Do not delete the BundleDeployment: that uninstalls the workload.
      commands:
        - >-
          {{ kubectl | namespace(fleet.namespace) }} logs deployment/fleet-controller
          -c fleet-controller | grep -F {{ target.metadata.name }}
    verify: *recovered
