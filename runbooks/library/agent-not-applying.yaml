format: 1
id: agent-not-applying
title: A cluster's agent runs, but does not apply a bundle
summary: |
  The cluster has been given a new version, and its agent has not applied it. No condition reports an error. Either the agent fails at a point that only its log shows, or it has stopped working on bundles while it still checks in.
versions: All. From 0.15, a conflict over a field shows only in the agent's log.
cure: Alert on BundleDeployments that stay in WaitApplied.
sources: [https://fleet.rancher.io/ref-status-fields]
look_alikes:
  - {sign: The agent does not check in., runbook: cluster-offline}
  - {sign: The bundle is also Modified., runbook: bundle-modified-drift}
  - {sign: The chart has helm.timeoutSeconds and Helm is waiting for its pods.}
target: bundledeployments.fleet.cattle.io
stage: applied
causes: [dependency-blocked, rollout-stalled]
after: [cluster-offline]

message: shared.retries[-1].message
cases:
  - id: field-still-owned
    matches: >-
      applying object (?P<namespace>[\w-]*)/(?P<name>\S+) \S+, Kind=(?P<kind>\w+): .*?conflicts? with "(?P<manager>[^"]+)"[^:]*:[\s-]*(?P<field>\S+)
    example: >-
      failed deploying bundle: conflict occurred while applying object shop/web /v1, Kind=ConfigMap: Apply failed with 1
      conflict: conflict with "kubectl-patch" using v1: .data.colour
    example_from: captured
    cause: >-
      {{ match.manager }} owns {{ match.field }} of the {{ match.kind }} {{ match.name }}, and Helm 4 refuses to change
      another manager's field.
    do: >-
      Remove that manager's entry from metadata.managedFields. That changes no value, and the waiting deployment then
      overwrites the field. The first command shows the list. In the second, replace INDEX with the entry's position,
      counted from 0. A forced sync does not help.
    commands:
      - "{{ owner_kubectl }} get {{ match.kind | lower }} {{ match.name }} --show-managed-fields -o yaml"
      - "{{ owner_kubectl }} patch {{ match.kind | lower }} {{ match.name }} --type json -p {{ [is_manager, removal] | to_json }}"
  - id: values-from-panics
    fleet: ["==0.10.11", "==0.11.6", "==0.12.1"]
    matches: assignment to entry in nil map
    when: [{field: spec.options.helm.valuesFrom, is: set}]
    example: 'panic: assignment to entry in nil map [recovered]'
    example_from: source
    cause: The agent panics on a bundle that has helm.valuesFrom and no other values.
    do: Set any one value under helm.values in {{ shared.deployment_options_file }}. A restart of the agent does not help.
    bug: https://github.com/rancher/fleet/issues/3564
    fixed_in: [0.10.12, 0.11.7, 0.12.2, 0.13.0]
  - id: copy-missing
    matches: 'could not get (?P<kind>secret|config map) (?P<object>\S+) from upstream namespace for copying'
    example: 'could not get secret cluster-a/shop-db from upstream namespace for copying: secrets "shop-db" not found'
    example_from: captured
    cause: fleet-controller has not copied the {{ match.kind }} {{ match.object }}, which downstreamResources lists.
    do: Make sure that the original exists next to the Bundle on the management cluster, or remove it from the list.
  - id: copy-refused
    matches: 'failed to create or update (?P<kind>secret|configmap) \S+ downstream'
    example: 'failed to create or update secret cluster-a/shop-db downstream: Secret "shop-db" is invalid: type: field is immutable'
    example_from: source
    cause: The downstream cluster rejects the copy of a {{ match.kind }} that downstreamResources lists.
    do: Fix the error at the end of the message. An object of that name may already be there, with another type.
  - id: agent-idle
    when: [{none: shared.retries, if_unknown: true}, {field: state, of: delivery, equals: failed}]
    cause: The agent still checks in, but has not acted on this bundle.
    do: Read the agent's log for an error about this bundle. If it has none, restart that one agent.

probes:
  owner_kubectl: {value: 'agent.kubectl | namespace(match.namespace)'}
  is_manager:
    value: '{"op": "test", "path": "/metadata/managedFields/INDEX/manager", "value": match.manager}'
  removal: {value: '{"op": "remove", "path": "/metadata/managedFields/INDEX"}'}
  is_waiting:
    holds:
      - {not: {condition: Deployed, status: false}}
      - {field: stage, of: delivery, equals: applied}
      - {field: spec.waitingForValues, is: unset}
      - {not: {expr: shared.agent_silent}}
      - {field: metadata.deletionTimestamp, is: unset}
  logged:
    first:
      - {when: [{expr: shared.retries is not seen}], text: Could not check the agent's log. A --downstream-context would show it.}
      - {when: [{some: shared.retries}], value: shared.retry_evidence}
      - {text: The agent's log has no error about it.}
    placeholder: The agent's log has the same ERROR about it again and again, or none.

detect:
  - where: &overdue
      - &no-error {not: {condition: Deployed, status: false}}
      - &unapplied {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}
      - expr: is_waiting
      - {field: state, of: delivery, equals: failed}
      - {field: status.agent.lastSeen, of: cluster, after: delivery.since}
    if_named: [*unapplied, {expr: is_waiting}]
    evidence: &evidence
      - "{{ shared.deployment_name }} has waited {{ delivery.since | age }} for its agent, which {{ shared.last_check_in }}."
      - "{{ logged }}"
  # The log shows an error at once.
  - where: *overdue
    confirm: [*no-error, *unapplied, {expr: is_waiting}, {expr: shared.keeps_retrying}]
    confirm_suffices: true
    evidence: *evidence

steps:
  - id: fix-cause
    title: Fix the cause
    manual:
      with_cause: true
      also:
        - if: the cause is not in the table, or the log was not read
          when: [{any: [{not: {expr: cause}}, {expr: shared.retries is not seen}], if_unknown: true}]
          do: The agent's log shows what it is doing.
          commands:
            - "{{ agent.kubectl }} logs -l app=fleet-agent --all-containers --tail=500 | grep -F -- {{ target.metadata.name }}"
    verify: &applied
      within: 1m
      stages: [{see: The agent has applied the bundle, that: [{expr: shared.deployment_installed}]}]
    otherwise: restart-agent
    then: end
    teach: |
      An agent checks in and deploys in separate loops, so a recent check-in does not show that it deploys. After each failure it waits longer, up to a quarter of an hour.
    quiz:
      question: One cluster of fifty stays in WaitApplied, and its agent checks in. What do you do first?
      answer: Read the log of fleet-agent there
      why: The other clusters show that the bundle is fine, and some errors are in no condition.
      wrong:
        - answer: Force a sync of the cluster's GitRepo
          why: That deploys again on all fifty clusters, and this agent is as stuck as before.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Read the log of the newest git job
          why: The job has built the Bundle, or the other clusters would not have it.

  - id: restart-agent
    title: Restart this cluster's agent
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        A new agent tries every bundle at once. Workloads keep running. A Helm upgrade that is under way is cut off, so first check that the log shows none.
      commands: ["{{ agent.kubectl }} delete pods -l app=fleet-agent"]
    verify: {<<: *applied, within: 5m}
