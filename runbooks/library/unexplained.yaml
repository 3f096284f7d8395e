format: 1
id: unexplained
title: Something is unhealthy, and no runbook explains it
summary: |
  A delivery has failed at this object, or a related object is missing. No runbook recognises the cause.
target: bundledeployments.fleet.cattle.io
# For the cases that a team adds.
message:
  - errors
  - delivery.message if delivery.is_error else []
  - shared.retries[-1].message if target.kind == "Bundle" and shared.keeps_retrying else []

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
  # A runbook that knows the message may wait a little, since some errors pass by themselves.
  is_new:
    holds: [{field: is_known, of: delivery, is: unset}]
  has_error:
    holds: [{field: is_error, of: delivery, is: set}, {expr: is_new}]
  failure:
    text: >-
      The stage "{{ delivery.stage }}" has failed{{ " for " ~ (delivery.since | age) if delivery.since else "" }},
      and belongs to {{ delivery.owner }}: {{ delivery.message | excerpt(2000) }}
  description:
    first:
      - {when: [{field: is_error, of: delivery, is: set}], value: failure}
      - {value: message}
    placeholder: The stage STAGE has failed, with Fleet's MESSAGE.
  agent_errors:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    <<: &about-it {matches: '(?i)level\W+(error|fatal)|^E\d{4} |requeue event|"error":', about: target}
  controller_errors: {logs: app=fleet-controller, namespace: "{{ fleet.namespace }}", <<: *about-it}
  gitjob_errors: {logs: app=gitjob, namespace: "{{ fleet.namespace }}", <<: *about-it}
  helmops_errors: {logs: app=helmops, namespace: "{{ fleet.namespace }}", <<: *about-it}
  logged:
    first:
      - {when: [{field: kind, equals: BundleDeployment}], value: agent_errors}
      - {when: [{field: kind, equals: GitRepo}], value: gitjob_errors}
      - {when: [{field: kind, equals: HelmOp}], value: helmops_errors}
      - {value: controller_errors}
  warnings: {events: target, where: [{field: type, equals: Warning}]}
  deployments: {call: deployments_of, with: {owner: target}}
  deployments_behind:
    value: deployments
    where:
      - field: 'metadata.labels["fleet.cattle.io/commit"]'
        differs_from: target.metadata.labels["fleet.cattle.io/commit"]
  unready_deployments:
    value: deployments
    where:
      - any:
          - {field: status.ready, is: unset}
          - {field: status.nonModified, is: unset}
          - {field: spec.stagedDeploymentID, differs_from: item.status.appliedDeploymentID}
  only_paused:
    holds:
      - some: unready_deployments
      - {none: unready_deployments, where: [{field: spec.paused, is: unset}]}
      - expr: shared.paused_in_this_shift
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
    evidence: "{{ description }}"
  - where:
      - any:
          - {field: status.ready, is: unset}
          - {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: has_error
    evidence: "{{ failure }}"
  - target: gitrepos.fleet.cattle.io
    where: &fails-early [{field: stage, of: delivery, in: [fetched, built]}, {expr: has_error}]
    evidence: "{{ failure }}"
  - {target: helmops.fleet.cattle.io, where: *fails-early, evidence: "{{ failure }}"}
  - target: bundles.fleet.cattle.io
    where:
      - {field: stage, of: delivery, equals: targeted}
      - {field: state, of: delivery, equals: failed}
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: is_new
    behind: deployments_behind
    evidence: "{{ failure }}"
  - target: bundles.fleet.cattle.io
    where:
      - {field: stage, of: delivery, equals: targeted}
      - {field: state, of: delivery, equals: progressing}
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: shared.keeps_retrying
    optional: true
    evidence: ["{{ delivery.message }}", "{{ shared.retry_evidence }}"]
  - target: clusters.fleet.cattle.io
    where: [{condition: Imported, status: false}, {expr: has_error}]
    evidence: "{{ failure }}"
  - target: bundles.fleet.cattle.io
    where:
      - {condition: Ready, status: false, older_than: 15m}
      - {none: deployments, where: [{condition: [Deployed, Installed, Monitored, Ready], status: false, older_than: 15m}]}
      - not: {expr: only_paused, if_unknown: false}
    behind: unready_deployments or unserved_clusters
    evidence: "{{ description }}"
  - target: gitrepos.fleet.cattle.io
    where:
      - any:
          - {condition: Stalled, status: true, older_than: 5m}
          - {condition: [Accepted, GitPolling], status: false, older_than: 5m}
          - all:
              - {condition: Ready, status: false, older_than: 15m}
              - {none: shared.repo_bundles, where: [{condition: Ready, status: false}]}
    behind: unready_deployments
    evidence: "{{ description }}"
  - target: helmops.fleet.cattle.io
    where: [{condition: [Accepted, Polled], status: false, older_than: 5m}]
    behind: target
    evidence: "{{ description }}"
  - target: clusters.fleet.cattle.io
    where: [{condition: [Imported, Processed, Reconciled], status: false, older_than: 5m}]
    behind: target
    evidence: "{{ description }}"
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
        Read the object and its events. Give any message or log that you find to `fleetmedic search`. Once you know the cause, `fleetmedic learn ID --run last --cause TEXT` saves it for the next time.
      commands:
        - >-
          {{ kubectl }} describe
          {{ shared.target_resource }} {{ target.metadata.name }}
      also:
        - if: the owner's log has an error about it
          when: [{some: logged}]
          do: |
            {% for line in logged[-3:] %}
            {{ line.container }} logs: {{ line.message | excerpt(600) }}
            {% endfor %}
        - if: it has a Warning event
          when: [{some: warnings, if_unknown: false}]
          do: "Its latest warning is: {{ warnings[-1].message | excerpt }}"
        - if: the target is a BundleDeployment
          when: [{field: kind, equals: BundleDeployment}]
          commands:
            - "{{ agent.kubectl }} logs -l app=fleet-agent --all-containers --tail=500 | grep -F -- {{ target.metadata.name }}"
    verify:
      stages:
        - see: Fleet reports no fault on the object
          that: [{some: target.status.conditions}, {none: complaints}, {not: {expr: delivery.state == "failed"}}]
        - see: No related object is missing
          that: [{not: {any: [{expr: undeployed}, {expr: unbuilt}, {expr: abandoned}, {expr: keeps_orphans}]}}]
    teach: |
      Errors are copied upwards: from a BundleDeployment to its Bundle, and on to the GitRepo and the Cluster. Each parent quotes only one child for each state, so the lowest object has the whole message.
    quiz:
      question: A GitRepo is NotReady, and no runbook fits. Where is the most exact message?
      answer: On the BundleDeployment of the cluster that it names
      why: The agent writes there. The objects above only summarize.
      wrong:
        - answer: In the log of the git job that built its last commit
          why: The job only builds Bundles. It knows nothing of their state.
        - answer: On the Fleet Cluster that it names, under conditions
          why: A Cluster only summarizes its BundleDeployments, and quotes one of them.
