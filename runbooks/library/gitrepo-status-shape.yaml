format: 1
id: gitrepo-status-shape
title: Old GitRepo status stops the controllers after an upgrade
summary: |
  Up to Fleet 0.11, status.resources[].perClusterState was a list. From 0.12 it is a map, and the old lists stay in etcd. One such GitRepo makes every request to list GitRepos fail, so no repository syncs and agents may not be redeployed.
versions: 0.12.0, and from 0.13.0 after a direct upgrade from 0.11. Later 0.12 releases fix the status themselves.
cure: From 0.11, upgrade to 0.12.1 or a later 0.12 release first.
sources:
  - https://github.com/rancher/fleet/issues/3535
  - https://github.com/rancher/fleet/pull/3542
symptoms: ['failed to list \*v1alpha1\.GitRepo']
look_alikes:
  - {sign: On Fleet 0.11 and older a list is correct.}
  - {sign: An empty map or null is valid.}
  - {sign: The agent crashes on 0.12.0. That is another bug., runbook: agent-leader-election-panic}
requires: {fleet: ["==0.12.0", ">=0.13.0"]}
target: gitrepos.fleet.cattle.io
stage: controllers
causes: [gitrepo-not-syncing, fleet-pod-failing]

message: list_errors[-1].text
cases:
  - id: list-fails
    matches: &cannot-decode 'cannot unmarshal array into Go struct field.*perClusterState'
    example: >-
      failed to list *v1alpha1.GitRepo: json: cannot unmarshal array into Go struct field
      Resource.items.status.resources.perClusterState of type v1alpha1.PerClusterState
    example_from: source
    cause: The controller cannot list GitRepos, because one has its status from Fleet 0.11 or older.
    bug: &report https://github.com/rancher/fleet/issues/3535
    do: &reset Replace each list in perClusterState with an empty map, through the status subresource.
  - id: old-status
    when: [{some: old_entries}]
    cause: The status was written by Fleet 0.11 or older, and the upgrade did not convert it.
    bug: *report
    do: *reset

probes:
  old_entries:
    value: target.status.resources
    where: [{field: perClusterState, is: list}]
  filled_entries:
    value: target.status.resources
    where: [{field: perClusterState, is: map}, {field: perClusterState, is: set}]
  affected_repos:
    list: gitrepos.fleet.cattle.io
    where: [{field: "status.resources[].perClusterState", is: list}]
  wants_lists:
    holds: [{field: version, of: fleet, version: "<0.12.0"}]
  unready_pods:
    list: pods
    namespace: "{{ fleet.namespace }}"
    labels: app=gitjob
    where: [{field: metadata.deletionTimestamp, is: unset}, {field: status.phase, not_equals: Failed}, {not: {condition: Ready, status: true}}]
  list_errors:
    logs: app=gitjob
    namespace: "{{ fleet.namespace }}"
    matches: *cannot-decode

detect:
  where: [{field: "status.resources[].perClusterState", is: list}]
  evidence: >-
    perClusterState is a list in {{ old_entries | count("entry", "entries") }} of the status of
    {{ target | path }}. Fleet 0.12 and later cannot read that.
  reach: controllers

steps:
  - id: check-log
    title: Is the git controller failing on this status?
    probe:
      that: [{some: list_errors}]
      present: {say: "Yes: {{ list_errors[-1].text | excerpt }}"}
      absent: {say: The gitjob log does not show the error now. It will when gitjob next lists all GitRepos.}
      unknown: {say: Could not check the gitjob log. The stored status is enough to confirm the problem.}
    teach: |
      A controller decodes the whole list of a kind at once. One object in the wrong format fails the whole list, which is why healthy repositories stop too.

  - id: reset-status
    title: Reset the old entries
    explain: |
      Each list becomes an empty map, and so does each missing value, because the new schema requires one. Valid entries and the rest of the status stay. Fleet recomputes this data from the BundleDeployments.
    guards:
      - checks: Fleet is 0.12 or newer
        that: [{not: {expr: wants_lists}, if_unknown: true}]
        otherwise: Fleet {{ fleet.version }} expects a list here, and this fix would break it.
    warnings:
      - when: [{expr: wants_lists}]
        say: Fleet 0.11 and older expect a list here, and this fix would break them.
    remember:
      polled: target.status.lastPollingTriggered
      filled: filled_entries | length
    fix:
      replace_status:
        each: status.resources[]
        where:
          - any:
              - {field: perClusterState, is: list}
              - expr: '"perClusterState" not in item'
        set: {perClusterState: {}}
      risk: low
      no_undo: The new schema rejects a list, so the old value cannot be written back.
    verify:
      within: 30s
      resolves: false
      stages:
        - see: perClusterState is no longer a list
          that: [{none: old_entries}]
    teach: |
      Status is a subresource. A patch or a replace of the object itself gets a 200 and leaves the status as it was.
    quiz:
      question: How do you remove the old lists?
      answer: Replace the status subresource of each GitRepo
      why: Only a write to the subresource reaches the status, and Fleet rebuilds the data.
      wrong:
        - answer: Take them out of each GitRepo with kubectl edit
          why: The server answers 200 and ignores the status.
        - answer: Apply each GitRepo's manifest again with kubectl
          why: kubectl apply writes the object itself, so the server ignores the status.
        - answer: Force a sync, so that Fleet writes a new status
          why: The controller cannot list GitRepos, so it never sees the request.
          fix: {risk: low, patch: {spec: {forceSyncGeneration: 1}}}

  - id: controller-recovers
    title: Verify that the controller recovers
    explain: |
      A crashing pod is restarted at intervals of up to five minutes.
    verify:
      within: 7m
      stages:
        - see: No GitRepo in any namespace has a list in perClusterState
          that: [{none: affected_repos}]
        - see: No gitjob pod is known to be failing
          that: [{not: {expr: unready_pods}, if_unknown: true}]
        - see: Fleet reconciles the GitRepo again
          that:
            - any:
                - {field: status.lastPollingTriggered, is: set, differs_from: before.polled}
                - expr: filled_entries | length > before.filled
