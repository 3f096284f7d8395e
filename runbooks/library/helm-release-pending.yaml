format: 1
id: helm-release-pending
title: An interrupted Helm operation blocks a release
summary: |
  Helm marks a release as pending while it works, and that mark is also its lock. If the agent stops during the operation, the mark stays, and Helm refuses every later deployment of the bundle.
versions: >-
  All. Agents recover from pending-upgrade from 0.7.0, and from pending-install from 0.13.10 and 0.14.4.
  Agents of 0.13.2 to 0.13.9 and 0.14.0 to 0.14.3 uninstall a pending-install release first.
cure: Upgrade Fleet, and find out what restarts the agent in the middle of a deployment.
sources:
  - https://github.com/rancher/fleet/issues/637
  - https://github.com/rancher/fleet/pull/4600
  - https://github.com/rancher/rancher/issues/33274
look_alikes:
  - {sign: The operation has not reached its timeout. It may still be running.}
  - {sign: An object belongs to another release., runbook: helm-ownership-conflict}
  - {sign: 'The agent keeps crashing, and interrupts each attempt.', runbook: fleet-pod-failing}
target: bundledeployments.fleet.cattle.io
stage: applied
causes: [dependency-blocked, rollout-stalled, manifest-rejected]
after: [cluster-offline, fleet-pod-failing]

message: shared.deployment_error
cases:
  - id: operation-interrupted
    matches: 'another operation \(install/upgrade/rollback\) is in progress'
    example: another operation (install/upgrade/rollback) is in progress
    example_from: source
    cause: The newest revision of the release is pending, probably because the agent stopped in the middle of it.
    do: &clear Check the age of that revision, and then clear it. Do not uninstall the release.
  - id: install-never-recovered
    fleet: <0.13.2
    matches: &name-in-use cannot re-?use a name that is still in use
    example: cannot re-use a name that is still in use
    example_from: source
    cause: >-
      The first install of the release probably did not finish, and this version of the agent cannot recover from that.
      If you upgrade, choose 0.13.10, 0.14.4 or later, because earlier patches recover by uninstalling the release.
    do: *clear
    bug: https://github.com/rancher/fleet/pull/4051
    fixed_in: [0.13.2, 0.14.0]
  - id: install-interrupted
    matches: [*name-in-use, has no deployed releases]
    example: 'failed deploying bundle: cannot re-use a name that is still in use'
    example_from: source
    cause: The release exists but has no deployed revision, probably because its install did not finish.
    do: *clear

probes:
  patience: {value: "[target.spec.options.helm.timeoutSeconds | default(0), 600] | max", placeholder: TIMEOUT}
  # Reporting only waits for the agent's own operation. The fix also waits for one that a person may have started.
  own_timeout: {value: "[target.spec.options.helm.timeoutSeconds | default(0), 60] | max", placeholder: TIMEOUT}
  first_release: {call: helm_release_name, with: {deployment: target}}
  release:
    value: target.spec.options.helm.releaseName or (target.status.release | capture("/(.+):")) or first_release
    placeholder: RELEASE
  release_namespace:
    value: target.spec.options.namespace or target.spec.options.defaultNamespace or "default"
    placeholder: RELEASE_NAMESPACE  # A list of Secrets holds only their names, so the server selects by status.
  revisions: &revisions
    list: secrets
    side: downstream
    namespace: "{{ release_namespace }}"
    labels: owner=helm,name={{ release }}
  good: {<<: *revisions, labels: "owner=helm,name={{ release }},status=deployed"}
  last_number: {value: 'revisions | field("metadata.name") | map("capture", "\\d+$") | map("int") | max', placeholder: LAST}
  good_number: {value: 'good | field("metadata.name") | map("capture", "\\d+$") | map("int") | max', placeholder: GOOD}
  last:
    get: secrets
    keys: true
    side: downstream
    namespace: "{{ release_namespace }}"
    name: sh.helm.release.v1.{{ release }}.v{{ last_number }}
  state: {value: last.metadata.labels.status}
  refused_since: {value: '(target | condition("Deployed")).lastUpdateTime'}
  # An agent can be behind its controller, and an upgrade is just when it gets interrupted.
  agent_images: {value: 'shared.agent_pods | field("spec.containers[name=fleet-agent].image")'}
  agent_recovers:
    holds:
      - some: agent_images
      - any:
          - all:
              - {expr: 'state in ["pending-upgrade", "pending-rollback"] and good'}
              - {none: agent_images, where: [{field: ., version: "<0.7.0"}]}
          - all:
              - {expr: state == "pending-install"}
              - {none: agent_images, where: [{field: ., version: ["<0.13.10", ">=0.14.0,<0.14.4"]}]}

detect:
  where:
    - {condition: Deployed, status: false, explained_by: helm-release-pending, older_than: "{{ own_timeout }}"}
  if_named: [{condition: Deployed, status: false, explained_by: helm-release-pending}]
  evidence: >-
    Helm has refused {{ shared.deployment_name }}{{ " for " ~ (refused_since | age) if refused_since else "" }}:
    {{ shared.deployment_error | excerpt }}

steps:
  - id: find-revision
    title: Is the newest revision pending?
    probe:
      that: [{some: revisions}, {field: ., of: state, matches: "^(pending-|uninstalling)"}]
      present: {say: "Yes: revision {{ last_number }} of {{ release }} is {{ state }}, and {{ last.metadata.creationTimestamp | age }} old."}
      absent: {say: "No revision of {{ release }} in {{ release_namespace }} is pending.", goto: read-history}
      unknown: {say: Could not check Helm's release Secrets on the downstream cluster., goto: read-history}
    teach: |
      Helm keeps each revision in a Secret named sh.helm.release.v1.RELEASE.vN. Its status label shows the state, so nobody needs to read the Secret itself.
    quiz:
      question: Helm says that another operation is in progress. What do you check first?
      answer: The state and age of the release's newest revision
      why: A recent one may be a slow install. An old one was interrupted.
      wrong:
        - answer: The owner annotations of the release's objects
          why: An ownership conflict has a different message.
        - answer: The dependsOn of the other bundles there
          why: A bundle that waits for a dependency never gets as far as Helm.

  - id: check-age
    title: Could the operation still be running?
    probe:
      that: [{field: metadata.creationTimestamp, of: last, older_than: "{{ patience }}"}]
      present: {say: No. It is older than Helm's timeout.}
      absent: {say: "Yes. Leave it alone until it is {{ patience | duration }} old, then run this again.", end: unresolved}
      unknown: {say: Could not check the age of the revision., end: could-not-tell}

  - id: pick-way
    title: Clear the lock
    choose:
      - {label: "Restart the agent, which then clears the lock", goto: restart-agent, when: [{expr: agent_recovers}]}
      - {label: Clear the lock by hand, goto: clear-revision}

  - id: restart-agent
    title: Restart the agent
    explain: |
      This agent can clear the lock itself, but waits longer after each failure. A new pod tries at once.
    guards:
      - checks: this agent recovers the release and does not uninstall it
        that: [{expr: agent_recovers}]
        otherwise: This version of the agent cannot safely recover a release that is {{ state }}.
        goto: clear-revision
      - checks: every Bundle for this cluster has its BundleDeployment
        that: [{none: shared.at_risk}]
        otherwise: >-
          {{ cluster | path }} has no BundleDeployment for {{ shared.at_risk | listing }}. A
          starting agent would uninstall those workloads.
        goto: clear-revision
    warnings:
      - when:
          - some: shared.deployment_neighbours
            where:
              - {field: status.appliedDeploymentID, differs_from: item.spec.deploymentID}
              - {not: {condition: Deployed, status: false}}
        say: Another bundle is being deployed to this cluster. The restart may leave that one pending too.
    fix:
      object: shared.agent_pods
      delete: true
      risk: medium
      disrupts: The Fleet agent of {{ cluster | path }} restarts. Workloads keep running.
      no_undo: A new pod replaces the old one.
    verify:
      within: 5m
      stages:
        - &deployed {see: The agent has deployed the bundle, that: [{expr: shared.deployment_installed}]}
    otherwise: clear-revision
    then: end

  - id: clear-revision
    title: Clear the revision by hand
    manual:
      either:
        - if: an earlier revision is deployed
          when: [{some: good}]
          do: >-
            Roll back to revision {{ good_number }}, the last that was deployed. That restarts the pods that the
            interrupted operation changed, deletes the objects that it added, and runs the chart's rollback hooks.
          commands:
            - helm --kube-context {{ agent.context }} -n {{ release_namespace }} rollback {{ release }} {{ good_number }}
        - do: >-
            No revision is deployed, so there is none to roll back to. Save the Secret of revision {{ last_number }},
            then delete it. The workloads stay. The saved file contains the release's values, so keep it private.
          commands:
            - >-
              (umask 077; {{ agent.kubectl | namespace(release_namespace) }} get secret {{ last.metadata.name }} -o yaml
              > {{ last.metadata.name ~ ".yaml" }}) &&
              {{ agent.kubectl | namespace(release_namespace) }} delete secret {{ last.metadata.name }}
      also: [{do: The agent tries again within about 17 minutes.}]
    verify: {within: 20m, stages: [*deployed]}
    then: end
    quiz:
      question: Revision 7 has been pending-upgrade for hours, and revision 6 is deployed. What clears it?
      answer: Roll back to revision 6, and let the agent deploy
      why: The rollback writes a new revision that is not pending, and keeps the workload.
      wrong:
        - answer: Uninstall the release, and let the agent deploy
          why: That deletes the workload, and perhaps its volumes.
        - answer: Raise helm.timeoutSeconds, and let the agent deploy
          why: No operation is running, so a longer wait does not end the pending state.
        - answer: Push a new commit, and let the agent deploy that
          why: Helm refuses every upgrade while the newest revision is pending.

  - id: read-history
    title: Read the release's history
    manual:
      do: |
        If the last revision is pending and older than {{ patience | duration }}, roll back to the last deployed one. That restarts the pods that it changed, and deletes the objects that it added. If none was ever deployed, save and then delete the Secret of the last revision only. Do not uninstall: that deletes the workload. The agent tries again within about 17 minutes.
      commands:
        - helm --kube-context {{ shared.agent_context }} -n {{ release_namespace }} history {{ release }}
    verify: {within: 20m, stages: [*deployed]}
