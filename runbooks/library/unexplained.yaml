format: 1
id: unexplained
title: Something is unhealthy, and no runbook explains it
summary: |
  Fleet has reported a fault on this object for a while, and no runbook recognises it. The message is Fleet's own.
target: bundledeployments.fleet.cattle.io

probes:
  complaints:
    value: target.status.conditions
    where:
      - any:
          - all: [{field: type, equals: Stalled}, {field: status, equals: "True"}]
          - all: [{field: type, not_equals: Stalled}, {field: type, not_equals: Reconciling}, {field: status, equals: "False"}]
  message:
    value: >-
      complaints[0].type ~ " is " ~ complaints[0].status ~ ": "
      ~ (complaints | field("message") | first | default("no message") | excerpt)
  deployments: {call: deployments_of, with: {owner: target}}
  unready_deployments:
    value: deployments
    where:
      - any:
          - {field: status.ready, is: unset}
          - {field: status.nonModified, is: unset}
          - {field: spec.stagedDeploymentID, differs_from: item.status.appliedDeploymentID}

detect:
  - where: [{condition: [Deployed, Installed, Monitored, Ready], status: false, older_than: 15m}]
    evidence: "{{ message }}"
  - target: bundles.fleet.cattle.io
    where:
      - {condition: Ready, status: false, older_than: 15m}
      - {none: deployments, where: [{condition: [Deployed, Installed, Monitored, Ready], status: false, older_than: 15m}]}
    behind: unready_deployments
    evidence: "{{ message }}"
  - target: gitrepos.fleet.cattle.io
    where:
      - any:
          - {condition: Stalled, status: true, older_than: 5m}
          - {condition: [Accepted, GitPolling], status: false, older_than: 5m}
          - all:
              - {condition: Ready, status: false, older_than: 15m}
              - {none: shared.repo_bundles, where: [{condition: Ready, status: false}]}
    behind: unready_deployments
    evidence: "{{ message }}"
  - target: helmops.fleet.cattle.io
    where: [{condition: [Accepted, Polled], status: false, older_than: 5m}]
    evidence: "{{ message }}"
  - target: clusters.fleet.cattle.io
    where: [{condition: [Imported, Processed, Reconciled], status: false, older_than: 5m}]
    evidence: "{{ message }}"

steps:
  - id: look-closer
    title: Look closer
    manual:
      do: |
        Read the object and its events. `fleetmedic search` takes any message or log that you find. Once you know the cause, `fleetmedic new` starts a runbook for the next time.
      commands:
        - >-
          kubectl --context {{ context }} -n {{ target.metadata.namespace }} describe
          {{ (target.kind | lower) ~ "s.fleet.cattle.io" }} {{ target.metadata.name }}
    verify:
      stages:
        - see: Fleet reports no fault on it
          that: [{none: complaints}]
