format: 1
id: bundle-hash-mismatch
title: An agent rejects a bundle, because its hash does not match
summary: |
  Some agent versions skip the last byte when they hash a bundle of certain sizes, and then report it as corrupt. Nothing is damaged, and changing the bundle's size avoids the bug. The same message can also mean real damage, so this runbook hashes the stored content to find out.
versions: Agents of 0.10, 0.11, 0.12.0 to 0.12.5, and 0.13.0. On other versions the message means real damage.
cure: Upgrade to Fleet 0.12.6 or 0.13.1 (Rancher 2.11.5 or 2.12.1), or later.
sources:
  - https://github.com/rancher/fleet/issues/3807
  - https://github.com/rancher/fleet/pull/3917
look_alikes:
  - {sign: The hash mismatch is between a secret and a bundledeployment., runbook: options-secret-out-of-sync}
  - {sign: The message is "invalid or corrupt manifest". That bundle is in an OCI registry.}
  - {sign: Git jobs end in "context cancelled". That has no known link to this.}
target: bundles.fleet.cattle.io
stage: applied
causes: [dependency-blocked, rollout-stalled]

message: [errors, 'rejecting | field("status.conditions[type=Deployed].message")']
cases:
  - id: agent-bug
    when: [{field: ., of: verdict, equals: agent-bug}]
    cause: The content is intact. The agent left out the last of {{ proof.size }} bytes.
    bug: https://github.com/rancher/fleet/issues/3807
    fixed_in: [0.12.6, 0.13.1, 0.14.0]
    do: Change the bundle's size, for example with a comment in a manifest.
  - id: content-damaged
    when: [{field: ., of: verdict, equals: damaged}]
    cause: The stored content is really damaged.
    do: Change any manifest of the bundle, so that Fleet stores it again.
  - id: hash-differs
    matches: content does not match hash
    example: content does not match hash got 9f2c, expected 41aa
    example_from: captured
    cause: The hash that the agent computes differs from the stored one.
    do: Change any manifest of the bundle. That helps against both the agent's bug and real damage.

probes:
  deployments: {call: deployments_of, with: {owner: target}}
  rejecting:
    value: deployments
    where: [&rejects {condition: Deployed, status: false, matches_cases_of: bundle-hash-mismatch}]
  bundle_shows_it:
    holds: [{condition: Ready, status: false, of: bundle}]
  proof: {call: content_proof, with: {deployment: "rejecting[0]"}}
  verdict:
    value: proof.verdict if rejecting else "none"
  not_damaged:
    first:
      - when: [{field: ., of: verdict, equals: agent-bug}]
        text: No. The agent hashed the content without the last of its {{ proof.size }} bytes, which proves the agent bug.
      - when: [{field: ., of: verdict, equals: intact}]
        text: >-
          No, but the agent's hash is not the one that the known bug gives. Something may change the data on its
          way to the agent.
      - {when: [{none: rejecting}], text: No agent rejects it any more.}
      - {text: There is no stored content to check.}
    placeholder: No. The content has the expected hash, so the agent's bug is the likely cause.

detect:
  - where: [{condition: Ready, status: false}, {some: rejecting}]
    affects: rejecting
    evidence:
      - "{{ target | path }} is rejected on {{ rejecting | count('cluster') }}: content does not match hash."
  # Where only the Bundle can be read.
  - where: [{condition: Ready, status: false, matches_cases_of: bundle-hash-mismatch}]
    confirm: [{some: rejecting}]
    evidence: "{{ target | path }} reports that its content does not match its hash."
  # Where the Bundle does not show it, or cannot be read.
  - target: bundledeployments.fleet.cattle.io
    where: [*rejects, {not: {expr: bundle_shows_it}, if_unknown: true}]
    evidence: "The agent rejects {{ target | path }}: content does not match hash."

steps:
  - id: check-damage
    title: Is the stored content damaged?
    explain: |
      The content is unpacked and hashed in memory. It is never shown or saved.
    probe:
      that: [{expr: verdict == "damaged"}]
      present:
        say: Yes. Content {{ proof.content }} does not have the expected hash. This is not the agent bug.
        goto: replace-content
      absent: {say: "{{ not_damaged }}"}
      unknown: {say: "Could not check the content, so it may really be damaged. A new commit replaces it in both cases."}
    teach: |
      The agent hashes what its JSON decoder has read. When the closing brace ends a buffer, the final newline is never read. That happens at 513, 1537, 3585 bytes and so on.
    quiz:
      question: What shows that this is the agent bug and not real damage?
      answer: The agent's hash fits the content without its last byte
      why: Then the stored bytes are right, and only the agent's hash is wrong.
      wrong:
        - answer: The same error appears on every cluster that is targeted
          why: All clusters read the same Content, so damage does that too.
        - answer: The error first appeared just after an upgrade of Fleet
          why: That fits the bug, but proves nothing.

  - id: change-size
    title: Change the bundle's size
    manual:
      do: |
        {% if gitrepo %}In {{ gitrepo.spec.repo }}, add{% else %}In the source of {{ target | path }}, add{% endif %} a line like the one below to a manifest or template of this bundle, and {{ "commit" if gitrepo else "apply" }} it. fleet.yaml and files under valuesFiles may not change the size, because newer releases leave them out of the bundle. Every cluster of the bundle gets a new Helm revision, which runs the chart's upgrade hooks. Forcing a sync or restarting the agent sends the same bytes again.
      snippet: |
        # This line changes the size of the bundle.
    verify: &deployed
      within: 10m
      stages:
        - see: No agent rejects the content
          that: [{none: rejecting}]
        - see: The clusters that rejected it have deployed the bundle
          that:
            - some: deployments
            - none: deployments
              where:
                - {field: metadata.namespace, in: "{{ before.namespaces }}"}
                - any:
                    - {field: status.appliedDeploymentID, differs_from: item.spec.deploymentID}
                    - {not: {condition: Deployed, status: true}}
    remember: &failing {namespaces: rejecting | field("metadata.namespace")}
    then: end
    quiz:
      question: The content is intact, and you cannot upgrade now. What gets it deployed?
      answer: Commit a comment in one of its manifests
      why: Only a few exact sizes trigger the bug.
      wrong:
        - answer: Force a sync, to build the Bundle again
          why: The same commit gives a bundle of the same size, and fails again.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Pin spec.revision to the same commit
          why: The same commit gives the same bytes, so the agent computes the same wrong hash.

  - id: replace-content
    title: Replace the damaged content
    manual:
      do: |
        Change any manifest of {{ target | path }} at its source, so that Fleet stores it under a new name. Do not delete the Bundle: that uninstalls its workloads. Then find out what wrote to Content {{ proof.content }}, since Fleet never changes its data.
      commands:
        - >-
          kubectl --context {{ context }} get contents.fleet.cattle.io {{ proof.content }}
          -o 'jsonpath={.metadata.managedFields}'
    remember: *failing
    verify: *deployed
