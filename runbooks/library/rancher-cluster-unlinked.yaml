format: 1
id: rancher-cluster-unlinked
title: A cluster is in Rancher, but Rancher has not linked it to Fleet
summary: |
  Rancher makes a chain of objects for each cluster: its management Cluster, a FleetWorkspace, a provisioning Cluster with a kubeconfig, and last the Fleet Cluster. One link is missing. Without the Fleet Cluster, Fleet deploys nothing there and reports no error.
versions: Rancher 2.6 and later.
cure: Do not delete Rancher's workspaces or provisioning Clusters, and include them in backups.
sources: [https://github.com/rancher/rancher/tree/v2.15.0/pkg/controllers/provisioningv2]
look_alikes:
  - {sign: The cluster waits for the Setting server-url., runbook: server-url-missing}
  - {sign: The cluster is not active in Rancher yet. It gets its Fleet Cluster once it is.}
  - {sign: The Fleet Cluster exists and has no agent., runbook: cluster-offline}
requires: {rancher: true}
target: clusters.management.cattle.io

message: [link_errors, 'logged | field("text")']
cases:
  - id: no-workspace
    when: [{field: spec.fleetWorkspaceName, is: unset}]
    cause: The cluster is in no workspace. Rancher takes that from the Setting fleet-default-workspace-name, which may be empty.
    do: >-
      Move the cluster into a workspace in Rancher's UI, under Continuous Delivery. Every GitRepo of that workspace
      whose targets match then deploys to it.
  - id: workspace-missing
    when: [{expr: workspace_is_missing, if_unknown: false}]
    cause: The FleetWorkspace {{ target.spec.fleetWorkspaceName }} is missing.
    do: >-
      Create it again. The annotation keeps Rancher from owning the namespace of that name, so that nothing in it is
      deleted with the workspace. Rancher's users may need their rights to the workspace again.
    snippet: |
      apiVersion: management.cattle.io/v3
      kind: FleetWorkspace
      metadata:
        name: {{ target.spec.fleetWorkspaceName | to_yaml }}
        annotations:
          provisioning.cattle.io/managed: "false"
  - id: internal-url-empty
    when: [{expr: internal_url_is_empty, if_unknown: false}]
    cause: &no-internal-url The Setting internal-server-url is empty, so Rancher cannot write the kubeconfig that Fleet needs.
    do: &fill-internal-url >-
      Do not set it yourself. Rancher fills it in from the address of its own Service, and needs the Secret
      tls-rancher-internal-ca for that. If its Deployment is not called rancher, it copies server-url instead, so set
      that. Rancher's log says what it lacks.
    commands: &internal-url-commands
      - "{{ shared.rancher_kubectl }} get services,deployments"
      - "{{ shared.rancher_kubectl }} logs -l app=rancher --tail=2000 | grep apiservice-settings"
  - id: no-kubeconfig-url
    matches: server url is missing, can't generate kubeconfig
    example: "error syncing 'fleet-local/local': handler cluster-create: server url is missing, can't generate kubeconfig for fleet import cluster, requeuing"
    example_from: report
    cause: *no-internal-url
    do: *fill-internal-url
    commands: *internal-url-commands
  - id: provisioning-cluster-missing
    when: [{none: provisioning_clusters}]
    cause: The provisioning Cluster is missing, from which Rancher makes the Fleet Cluster.
    do: &nudge >-
      Put a new annotation on the object, so that Rancher works on it again. If nothing follows, read Rancher's log for
      errors about this cluster.
    commands:
      - "{{ kubectl }} annotate clusters.management.cattle.io {{ target.metadata.name }} --overwrite retried-at={{ now }}"
  - id: kubeconfig-missing
    when: [{field: status.clientSecretName, of: provisioning_cluster, is: unset}]
    cause: Rancher has not written the kubeconfig of the provisioning Cluster {{ provisioning_cluster | path }}.
    do: *nudge
    commands: &nudge-provisioning
      - >-
        {{ kubectl | namespace(provisioning_cluster.metadata.namespace) }} annotate clusters.provisioning.cattle.io
        {{ provisioning_cluster.metadata.name }} --overwrite retried-at={{ now }}
  - id: fleet-cluster-missing
    when: [{none: fleet_clusters}]
    cause: Only the Fleet Cluster is missing. It may have been deleted while Rancher was not watching.
    do: >-
      Put a new annotation on the provisioning Cluster, so that Rancher makes the Fleet Cluster again. Fleet then
      installs a new agent, which uninstalls each release that has no BundleDeployment for the cluster.
    commands: *nudge-provisioning

probes:
  workspace: {get: fleetworkspaces.management.cattle.io, name: "{{ target.spec.fleetWorkspaceName }}"}
  workspaces: {list: fleetworkspaces.management.cattle.io}
  workspace_is_missing: {holds: [{field: spec.fleetWorkspaceName, is: set}, {some: workspaces}, {none: workspace}]}
  internal_url: {get: settings.management.cattle.io, name: internal-server-url}
  internal_url_is_empty: {holds: [{some: internal_url}, {field: value, of: internal_url, is: unset}]}
  fleet_clusters:
    list: clusters.fleet.cattle.io
    fields: {'metadata.labels["management.cattle.io/cluster-name"]': "{{ target.metadata.name }}"}
  provisioning_clusters: {list: clusters.provisioning.cattle.io, fields: {status.clusterName: "{{ target.metadata.name }}"}}
  provisioning_cluster: {value: "provisioning_clusters[0]"}
  link_errors: {value: 'provisioning_cluster | field("status.conditions[status=False].message")'}
  logged: {value: shared.rancher_errors, where: [{expr: '("/" ~ target.metadata.name ~ "'':") in item.text'}]}

detect:
  - where:
      - none: fleet_clusters
      - &settled
        all:
          - {field: metadata.deletionTimestamp, is: unset}
          - {condition: Ready, status: true, older_than: 2m}
          - {not: {field: 'metadata.annotations["provisioning.cattle.io/externally-managed"]', matches: '^(?i)(?!false$).'}}
      - {field: spec.fleetWorkspaceName, is: set}
    optional: true
    evidence:
      - &unlinked Rancher's cluster {{ target.spec.displayName }} is active, but has no Fleet Cluster, so Fleet deploys nothing there.
      - '{% if link_errors %}Its provisioning Cluster reports: {{ link_errors | select | join(" ") | excerpt }}{% endif %}'
  - where: [{field: spec.fleetWorkspaceName, is: unset}, {none: fleet_clusters}, *settled]
    optional: true
    evidence: *unlinked
  - where: [{expr: workspace_is_missing}, *settled]
    optional: true
    evidence: >-
      Rancher's cluster {{ target.spec.displayName }} is in the workspace {{ target.spec.fleetWorkspaceName }}, which has
      no FleetWorkspace. Rancher's UI does not show what is in it.

steps:
  - id: restore-link
    title: Restore the first link that is missing
    manual:
      with_cause: true
      also:
        - if: Rancher logs an error about the cluster
          when: [{some: logged, if_unknown: false}]
          do: "Rancher logs: {{ logged[-1].text | excerpt(400) }}"
        - do: Do not create the Fleet Cluster yourself. It needs the kubeconfig that Rancher writes.
    verify:
      within: 10m
      stages:
        - {see: The workspace exists, that: [{not: {expr: workspace_is_missing}, if_unknown: true}]}
        - {see: The Fleet Cluster exists, that: [{some: fleet_clusters}]}
    teach: |
      Three kinds are called Cluster. clusters.management.cattle.io is the one that Rancher's UI shows. From it comes one of clusters.provisioning.cattle.io, and from that one of clusters.fleet.cattle.io.
    quiz:
      question: A cluster is active in Rancher, and Continuous Delivery does not list it. Where do you look first?
      answer: At Rancher's own objects for that cluster
      why: Fleet only knows a cluster once Rancher has made its Fleet Cluster.
      wrong:
        - answer: At the log of Fleet's controller, for errors
          why: Fleet has never heard of this cluster.
        - answer: At the targets of the GitRepo that it needs
          why: Targets only choose among Fleet Clusters that exist.
