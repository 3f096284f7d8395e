format: 1
id: unexplained
title: Something is unhealthy, and no runbook explains it
summary: |
  Fleet has reported a fault on this object for a while, or a related object is missing. No runbook recognises the cause.
target: bundledeployments.fleet.cattle.io

probes:
  complaints:
    value: target.status.conditions
    where:
      - any:
          - all: [{field: type, equals: Stalled}, {field: status, equals: "True"}]
          - all: [{field: type, not_equals: Stalled}, {field: type, not_equals: Reconciling}, {field: status, equals: "False"}]
  # Ready only sums up the others, and Installed may be left from an earlier attempt.
  complaint:
    value: >-
      complaints | rejectattr("type", "in", ["Ready", "Installed"]) | first | default(complaints[0])
  message: {text: '{{ complaint.type }} is {{ complaint.status }}: {{ complaint.message | default("no message") | excerpt }}'}
  deployments: {call: deployments_of, with: {owner: target}}
  unready_deployments:
    value: deployments
    where:
      - any:
          - {field: status.ready, is: unset}
          - {field: status.nonModified, is: unset}
          - {field: spec.stagedDeploymentID, differs_from: item.status.appliedDeploymentID}
  # Faults that no condition reports.
  unserved_clusters: {call: clusters_without_deployment, with: {bundle: target}}
  orphans: {call: deployments_without_bundle, with: {cluster: target}}
  undeployed:
    holds: [{field: kind, equals: Bundle}, {some: unserved_clusters}]
  unbuilt:
    holds: [{field: kind, equals: GitRepo}, {none: shared.repo_bundles}]
  abandoned:
    holds:
      - {field: kind, equals: Bundle}
      - {field: 'metadata.labels["fleet.cattle.io/repo-name"]', is: set}
      - none: gitrepo
  keeps_orphans:
    holds: [{field: kind, equals: Cluster}, {some: orphans, where: [{age: "> 15m"}]}]

detect:
  - where: [{condition: [Deployed, Installed, Monitored, Ready], status: false, older_than: 15m}]
    evidence: "{{ message }}"
  - target: bundles.fleet.cattle.io
    where:
      - {condition: Ready, status: false, older_than: 15m}
      - {none: deployments, where: [{condition: [Deployed, Installed, Monitored, Ready], status: false, older_than: 15m}]}
    behind: unready_deployments or unserved_clusters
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
    behind: target
    evidence: "{{ message }}"
  - target: clusters.fleet.cattle.io
    where: [{condition: [Imported, Processed, Reconciled], status: false, older_than: 5m}]
    behind: target
    evidence: "{{ message }}"
  - target: bundles.fleet.cattle.io
    where:
      - {field: status.summary.desiredReady, is: unset}
      - &settled {all: [{age: "> 15m"}, {field: metadata.deletionTimestamp, is: unset}]}
      - expr: undeployed
    behind: unserved_clusters
    evidence: It targets {{ unserved_clusters | listing }} and has no BundleDeployment there.
  - target: gitrepos.fleet.cattle.io
    where: [{field: status.summary.desiredReady, is: unset}, *settled, {expr: unbuilt}]
    evidence: It has no Bundle, so it deploys nothing.
  - target: bundles.fleet.cattle.io
    labels: fleet.cattle.io/repo-name
    where: [{none: gitrepo}, *settled]
    behind: target
    evidence: >-
      Its GitRepo {{ target.metadata.labels["fleet.cattle.io/repo-name"] }} is gone, so nothing
      updates it. Deleting the Bundle uninstalls its workloads.
  - target: clusters.fleet.cattle.io
    where: [{some: orphans, where: [{age: "> 15m"}]}]
    behind: target
    evidence: >-
      It has BundleDeployments whose Bundle is gone: {{ orphans | listing }}. Nothing updates them,
      and deleting one uninstalls its workload.

steps:
  - id: look-closer
    title: Inspect the object
    manual:
      do: |
        Read the object and its events. Give any message or log that you find to `fleetmedic search`. Once you know the cause, `fleetmedic new` starts a runbook for the next time.
      commands:
        - >-
          {{ kubectl }} describe
          {{ shared.target_resource }} {{ target.metadata.name }}
    verify:
      stages:
        - see: Fleet reports no fault on the object
          that: [{some: target.status.conditions}, {none: complaints}]
        - see: No related object is missing
          that: [{not: {any: [{expr: undeployed}, {expr: unbuilt}, {expr: abandoned}, {expr: keeps_orphans}]}}]
    teach: |
      Errors are copied upwards: from a BundleDeployment to its Bundle, and on to the GitRepo and the Cluster. Each parent quotes only one child for each state, so the lowest object has the whole message.
    quiz:
      question: A GitRepo is NotReady, and no runbook fits. Where is the most exact message?
      answer: On the BundleDeployment of the cluster that it names
      why: The agent writes there. The objects above only summarize.
      wrong:
        - {answer: In the log of the git job, why: The job only builds Bundles. It knows nothing of their state.}
        - {answer: In a new GitRepo after you delete this one, why: Deleting a GitRepo uninstalls its workloads.}
