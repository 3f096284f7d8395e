format: 1
id: harmless-bug
title: A harmless bug of Fleet repeats a log line, or shows a wrong state or count
summary: |
  Some releases of Fleet repeat a log line although nothing has changed, or give Rancher's UI a wrong state or count. These bugs are harmless. Fleet goes on deploying, and nothing has to be repaired.
versions: From 0.9. Each cause names the releases that fix it.
cure: Upgrade Fleet when it suits you. Until then, leave these lines and counts out of your alerts.
sources:
  - https://github.com/rancher/fleet/issues/2856
  - https://github.com/rancher/fleet/issues/4561
  - https://github.com/rancher/fleet/issues/4573
  - https://github.com/rancher/rancher/issues/46916
look_alikes:
  - {sign: The controller repeats an error about a Bundle that does not reach its clusters., runbook: controller-keeps-retrying}
  - {sign: The Helm release gets a new revision with each repeated line., runbook: bundle-modified-drift}
  - {sign: The state is old because the agent has stopped checking in., runbook: cluster-offline}
  - {sign: A BundleDeployment is not ready either. Then the state is right., runbook: workload-not-ready}
only_notices: true
target: deployments.apps

message: lines[-1].text if target.kind == "Deployment" else []
cases:
  - id: deployed-bundle-repeated
    # Later releases log it only after a real deployment, and add the key DeploymentID.
    matches: '(?-i:Deployed bundle\b(?!.*\bDeploymentID))'
    fleet: ">=0.10.0,<0.10.4"
    example: '{"level":"info","logger":"bundledeployment.DeployBundle","msg":"Deployed bundle","controller":"bundledeployment","name":"edge-1-managed-system-agent"}'
    example_from: report
    cause: >-
      This line is harmless. An agent of Fleet 0.10.0 to 0.10.3 logs it each time it checks a bundle, even if it
      deploys nothing.
    do: &compare-revision >-
      Nothing has to be done. To be sure, run `helm history` for the release on that cluster. If its revision keeps
      rising, the bundle really is deployed again and again, which is another problem.
    bug: &agent-repeats https://github.com/rancher/fleet/issues/2856
    fixed_in: [0.10.4, 0.11.0]
  - id: deploying-bundle-repeated
    matches: 'level=info msg="Deploying bundle cluster-'
    fleet: "<0.10.0"
    example: 'level=info msg="Deploying bundle cluster-fleet-default-edge-1-2733641a2282/edge-1-managed-system-agent"'
    example_from: report
    cause: This line is harmless. An agent of Fleet 0.9 or older logs it before it checks whether there is anything to deploy.
    do: *compare-revision
    bug: *agent-repeats
    fixed_in: [0.10.4, 0.11.0]
  - id: deleted-deployment-not-found
    matches: &already-gone 'Reconciler error.*"controller":"bundledeployment".*"error":"(?:failed to remove finalizer [^:]+: )?BundleDeployment\.fleet\.cattle\.io \\?"[^"\\]+\\?" not found"'
    fleet: [">=0.10.0,<0.12.8", ">=0.13.0,<0.13.4"]
    example: '{"level":"error","msg":"Reconciler error","controller":"bundledeployment","name":"shop-web","error":"BundleDeployment.fleet.cattle.io "shop-web" not found"}'
    example_from: source
    cause: This error is harmless. The controller was still working on a BundleDeployment whose deletion had just finished.
    do: &ignore-line Nothing has to be done. If the line fills your log storage, filter it out there.
    bug: https://github.com/rancher/fleet/pull/4176
    fixed_in: [0.12.8, 0.13.4, 0.14.0]
  - id: content-cleanup-logged
    matches: &content-cleanup 'level=info msg="(?:Removed finalizer \S+ from|Deleted) content resource s-'
    fleet: ">=0.10.1,<0.12.0"
    example: 'level=info msg="Removed finalizer shop-web from content resource s-0b1bb5471d74"'
    example_from: source
    cause: This line is harmless. The controller cleans up its own stored copy of a bundle, and logs each step of that.
    do: *ignore-line
    bug: https://github.com/rancher/fleet/pull/3243
    fixed_in: [0.12.0]
  - id: unchanged-deployment-logged
    matches: &unchanged Unchanged bundledeployment
    example: '{"level":"info","logger":"bundle","msg":"Unchanged bundledeployment","controller":"bundle","name":"shop-web","operation":"unchanged"}'
    example_from: report
    cause: >-
      This line is harmless. Each time the controller checks a Bundle, it logs the line once for every cluster that
      needs no change.
    do: *ignore-line
  - id: error-reason-left-over
    when: [{field: kind, equals: GitRepo}, &reason-left {field: "status.conditions[type=Ready].reason", equals: Error}, &ready {condition: Ready, status: true}]
    fleet: &keeps-reason ">=0.13.0,<0.14.3"
    cause: >-
      This is harmless. The condition Ready is true again, but Fleet has kept its reason Error, so Rancher's UI shows
      an error without a message.
    do: Nothing has to be done. Trust the status of the condition, and not its reason.
    bug: https://github.com/rancher/fleet/issues/4561
    fixed_in: [0.14.3, 0.15.0]
  - id: resources-listed-repeatedly
    when: [{field: kind, equals: GitRepo}, {expr: lists_twice}]
    fleet: &lists-per-cluster ">=0.10.0,<0.10.5"
    cause: >-
      This is harmless. The GitRepo lists each resource once for every cluster, so Rancher's UI shows too many rows.
      Each cluster has the resource only once.
    do: Nothing has to be done. The status of a BundleDeployment has the right list for its cluster.
    bug: https://github.com/rancher/fleet/pull/3027
    fixed_in: [0.10.5, 0.11.0]
  - id: cluster-state-behind
    when: [{field: kind, equals: Cluster}, {expr: state_is_behind}]
    fleet: &misses-readiness ">=0.10.0,<0.10.2"
    cause: >-
      This is harmless, because every bundle on the cluster is ready. Fleet does not update a Cluster or its
      ClusterGroups when only the readiness of a bundle changes.
    do: Nothing has to be done. Read the state from the BundleDeployments, because the Cluster can also miss a failure.
    bug: https://github.com/rancher/fleet/pull/2791
    fixed_in: [0.10.2, 0.11.0]
  - id: counts-of-other-clusters
    when: [{field: kind, equals: Cluster}, {expr: counts_others}]
    fleet: &adds-up-gitrepos ["<0.10.8", ">=0.11.0,<0.11.3"]
    cause: >-
      This is harmless for this cluster. Fleet adds up the resource counts of whole GitRepos, so Rancher's UI also
      counts the resources of other clusters here.
    do: Nothing has to be done on this cluster. The GitRepo shows on which cluster a resource is not ready.
    bug: https://github.com/rancher/fleet/pull/3102
    fixed_in: [0.10.8, 0.11.3, 0.12.0]

probes:
  lines:
    logs: app=fleet-controller
    namespace: "{{ fleet.namespace }}"
    container: fleet-controller
    matches: [*already-gone, *content-cleanup, *unchanged]
  listed: {value: 'target.status.resources | default([]) | map("to_json") | list'}
  lists_twice: {holds: [{expr: (listed | unique | list | length) < (listed | length)}]}
  deployments: {call: deployments_of, with: {owner: target}}
  state_is_behind:
    holds:
      - {field: status.summary.notReady, above: 0}
      - some: deployments
      - {none: deployments, where: [{field: status.display.state, not_equals: Ready}]}
  counts_others:
    holds:
      - any: [{field: status.resourceCounts.notReady, above: 0}, {field: status.resourceCounts.modified, above: 0}]
      - {field: status.summary.ready, above: 0}
      - {not: {field: status.summary.ready, differs_from: target.status.summary.desiredReady}}

detect:
  # Every controller logs a few such lines, and a burst of them when it starts.
  - namespace: "{{ fleet.namespace }}"
    where:
      - {field: metadata.name, equals: fleet-controller}
      - expr: lines[99]
      - {field: time, of: "lines[0]", older_than: 2m}
      - {field: time, of: "lines[-1]", newer_than: 1m}
      - expr: cause
    evidence: "The controller keeps logging lines such as this one: {{ lines[-1].text | excerpt(200) }}"
  - target: gitrepos.fleet.cattle.io
    where: [*reason-left, *ready, {field: version, of: fleet, version: *keeps-reason}]
    evidence: "{{ target | path }} is ready, and may be shown with an error."
  - target: gitrepos.fleet.cattle.io
    where: [{field: version, of: fleet, version: *lists-per-cluster}, {expr: lists_twice}]
    evidence: "{{ target | path }} lists the same resource more than once."
  - target: clusters.fleet.cattle.io
    where: [{field: version, of: fleet, version: *misses-readiness}, {expr: state_is_behind}]
    evidence: "{{ target | path }} counts a bundle as not ready, but none of its BundleDeployments says so."
  - target: clusters.fleet.cattle.io
    where: [{field: version, of: fleet, version: *adds-up-gitrepos}, {expr: counts_others}]
    evidence: "{{ target | path }} counts resources that are not ready, although all of its bundles are."

steps:
  - id: leave-it
    title: Leave it, or plan an upgrade
    manual:
      do: Do not restart, redeploy or delete anything because of this. The command shows which version of Fleet runs.
      commands: ["kubectl --context {{ context }} -n {{ fleet.namespace }} get deployment fleet-controller -o wide"]
      with_cause: true
