# Fields, kinds and functions that a release removes, changes or starts to check.
format: 1

probes:
  bundles_in_registry:
    list: bundles.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
    labels: fleet.cattle.io/repo-name={{ target.metadata.name }}
    where: [{field: spec.contentsId, is: set}]
  helm_options: {value: 'target | field("spec.helm") + target | field("spec.targets[].helm")'}
  templated_values: {value: 'helm_options | field("values") + helm_options | field("templateValues")'}

risks:
  - id: old-status-not-converted
    title: A GitRepo's status must be converted by Fleet 0.12 first
    fleet: ">=0.13.0"
    via: "0.12"
    target: gitrepos.fleet.cattle.io
    where:
      - &old-status {field: "status.resources[].perClusterState", is: list}
      # Rancher passes through the newest 0.12 by itself.
      - any: [{expr: not fleet.rancher}, {field: version, of: fleet, version: ">=0.12.0"}]
    evidence: &has-list "{{ target | path }} has a list in status.resources[].perClusterState."
    effect: >-
      From 0.12 this field is a map, and only 0.12.1 and later 0.12 releases can still read the old list. With one such
      GitRepo, Fleet 0.13 and later cannot list any GitRepo, so no repository syncs.
    do: >-
      Do not skip Fleet 0.12. Run 0.12.1 or a later 0.12 release until it has written the status of these GitRepos
      again, and repeat this check. Up to 0.11, any GitRepo gets such a list when one of its resources is not ready.
    sources: ["https://github.com/rancher/fleet/pull/3542"]

  - id: old-status-unreadable
    title: Fleet 0.12.0 cannot read a GitRepo's status
    fleet: "==0.12.0"
    target: gitrepos.fleet.cattle.io
    where: [*old-status]
    evidence: *has-list
    effect: Fleet 0.12.0 expects a map in this field. With one such GitRepo it cannot list any, so no repository syncs.
    do: Upgrade to a later 0.12 release instead. It converts the status by itself.
    bug: https://github.com/rancher/fleet/issues/3535
    fixed_in: 0.12.1

  - id: helmapp-removed
    title: The kind HelmApp is removed
    fleet: ">=0.13.0"
    requires: {fleet: ">=0.12.0"}
    target: helmapps.fleet.cattle.io
    where: [{field: metadata.deletionTimestamp, is: unset}]
    evidence: "{{ target | path }} is a HelmApp."
    effect: >-
      HelmOp replaces HelmApp, and nothing converts one into the other. The upgrade deletes the CRD, and so every
      HelmApp. Its chart is no longer updated, and may be uninstalled.
    do: >-
      Save each HelmApp, and set its spec.keepResources to true so that its workloads stay. After the upgrade, create a
      HelmOp with the same name and spec. If it has a helmSecretName, choose Fleet 0.13.1 or later, because the agents
      of 0.13.0 look for that Secret on the wrong cluster.
    commands: ["{{ kubectl }} get helmapps.fleet.cattle.io {{ target.metadata.name }} -o yaml"]

  - id: oci-registry-field-removed
    title: A GitRepo's ociRegistry is removed
    fleet: ">=0.13.0"
    target: gitrepos.fleet.cattle.io
    where: [{field: spec.ociRegistry.reference, is: set}, {some: bundles_in_registry}]
    evidence: "{{ target | path }} stores {{ bundles_in_registry | count('Bundle') }} in an OCI registry."
    effect: >-
      Fleet ignores spec.ociRegistry, and reads the registry from a Secret. Without that Secret, the next sync stores
      the Bundles in etcd, which fails for those that are too large.
    do: >-
      In the GitRepo's namespace, create a Secret of the type fleet.cattle.io/bundle-oci-storage/v1alpha1 with the keys
      reference, username and password. Right after the upgrade, name it in spec.ociRegistrySecret.

  - id: kubeconfig-namespace-refused
    title: A Cluster's kubeconfig is in a namespace that Fleet no longer reads
    fleet: [">=0.12.16,<0.13.0", ">=0.13.12,<0.14.0", ">=0.14.7,<0.15.0", ">=0.15.3"]
    target: clusters.fleet.cattle.io
    where:
      - {field: spec.kubeConfigSecretNamespace, is: set, differs_from: target.metadata.namespace}
      - {field: spec.kubeConfigSecret, is: set}
      - not:
          field: spec.kubeConfigSecretNamespace
          matches: ['^(cluster-|fleet-(local|default)$)', '^(cattle-)?fleet-(clusters-)?system$']
    evidence: "{{ target | path }} has its kubeconfig in the namespace {{ target.spec.kubeConfigSecretNamespace }}."
    effect: >-
      Fleet only reads a kubeconfig from the Cluster's namespace or one of its own. It can no longer install or
      redeploy this agent, or give it a new server URL or CA. An agent that is connected keeps working.
    do: Copy the Secret into the Cluster's namespace. Then remove spec.kubeConfigSecretNamespace from the Cluster.
    sources: ["https://github.com/rancher/fleet/pull/5224"]

  - id: host-lookup-removed
    title: Templates in Helm values lose the function getHostByName
    fleet: [">=0.12.19,<0.13.0", ">=0.13.15,<0.14.0", ">=0.14.10,<0.15.0", ">=0.15.6,<0.16.0", ">=0.16.1"]
    target: bundles.fleet.cattle.io
    where:
      - {field: spec.helm.disablePreProcess, is: unset}
      - some: templated_values
        where: [{expr: 'item | to_json is matching("\\$\\{[^}]*getHostByName")'}]
    evidence: "{{ target | path }} calls getHostByName in its Helm values."
    effect: Fleet can no longer fill in the template, so the Bundle is not updated on any cluster.
    do: >-
      Write the host's name or address into the values, or read it from the Cluster's templateValues. Search your other
      fleet.yaml files too, because this check cannot see values that Fleet keeps in a Secret.
    sources: ["https://github.com/rancher/fleet/pull/5607"]

  - id: bucket-charts-removed
    title: Charts can no longer come from an S3 or GCS bucket
    fleet: [">=0.12.15,<0.13.0", ">=0.13.11"]
    target: bundles.fleet.cattle.io
    where:
      - some: helm_options
        where: [{field: chart, matches: '^(s3|gcs)::'}, {field: repo, is: unset}]
    evidence: "{{ target | path }} has a helm.chart that starts with s3:: or gcs::."
    effect: The git job cannot download the chart and fails, so new commits are not deployed. What is deployed keeps running.
    do: Publish the chart in a Helm repository or an OCI registry, or serve it over HTTPS. Then change helm.chart.
