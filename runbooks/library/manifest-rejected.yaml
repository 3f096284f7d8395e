format: 1
id: manifest-rejected
title: Helm or the cluster rejects a bundle's manifests
summary: |
  The agent has the bundle but cannot apply it: the chart does not render, or the cluster rejects an object. This happens after a commit or a Kubernetes upgrade. What ran before usually keeps running.
versions: All.
cure: Render each bundle in CI, and try it with a server-side dry run against the versions of Kubernetes that you run.
sources:
  - https://github.com/rancher/fleet/issues/458
  - https://github.com/rancher/fleet/issues/752
  - https://github.com/rancher/fleet/issues/417
  - https://github.com/rancher/fleet/issues/4356
  - https://github.com/rancher/rancher/issues/36063
symptoms: &wordings
  - &unknown_kind 'no matches for kind|resource mapping not found'
  - &immutable 'is immutable|Forbidden: updates to|may not change once set|cannot change roleRef'
  - &cluster_scoped invalid cluster scoped object
  - &kube_version chart requires kubeVersion
  - &values_from 'use it in valuesFrom|^(?:secrets|configmaps) "[^"]+" not found$'
  - &yaml 'YAML parse error|MalformedYAMLError|error converting YAML to JSON'
  - &render 'execution error at|parse error (?:at|in) |executing "[^"]+" at <|meet the specifications of the schema'
  - &denied 'admission webhook "[^"]+" denied|ValidatingAdmissionPolicy .* denied|is forbidden: (?:exceeded quota|violates PodSecurity)'
  - &schema 'error validating data|unknown field|field not declared in schema|failed to create typed patch|cannot be handled as a|" is invalid: '
look_alikes:
  - {sign: The bundle is installed and its pods are unhealthy. The problem is in the workload.}
  - {sign: The chart is in the repository and its values never reach it., runbook: inline-chart}
  - {sign: The Bundle itself reports a values template., runbook: values-template-error}
  - {sign: An object belongs to another release., runbook: helm-ownership-conflict}
target: bundledeployments.fleet.cattle.io
causes: [dependency-blocked, rollout-stalled]
after: [cluster-offline]

probes:
  error: {value: shared.deployment_error}
  is_unknown_kind: {holds: [{field: ., of: error, matches: *unknown_kind}]}
  is_immutable: {holds: [{field: ., of: error, matches: *immutable}]}
  is_cluster_scoped: {holds: [{field: ., of: error, matches: *cluster_scoped}]}
  is_kube_version: {holds: [{field: ., of: error, matches: *kube_version}]}
  is_values_from: {holds: [{field: ., of: error, matches: *values_from}]}
  is_yaml: {holds: [{field: ., of: error, matches: *yaml}]}
  is_render: {holds: [{field: ., of: error, matches: *render}]}
  is_denied: {holds: [{field: ., of: error, matches: *denied}]}
  wanted:
    value: >-
      error | capture('no matches for kind "(?P<kind>[^"]+)" in version "(?P<version>[^"]+)"')
  is_removed_api:
    holds:
      - field: version
        of: wanted
        matches: '^(?:apps|autoscaling|batch|extensions|policy|(?!gateway\.|snapshot\.)[a-z.]+\.k8s\.io)/v\d+(?:alpha|beta)\d+$'

detect:
  where:
    - {condition: [Deployed, Installed], status: false, matches: *wordings}
    - any: [{condition: Deployed, status: false, matches: *wordings}, {expr: shared.deployment_applied}]
    # In a first rollout, another bundle may be about to bring the CRD or the values.
    - not: {condition: Deployed, status: false, matches: [*unknown_kind, *values_from], newer_than: 2m}
  if_named: [{condition: Deployed, status: false, matches: *wordings}]
  evidence: "{{ shared.deployment_name }} was rejected: {{ error | excerpt }}"

steps:
  - id: what-it-means
    title: What the error means
    explain: |
      {% if is_unknown_kind and is_removed_api -%}
      This version of Kubernetes no longer serves {{ wanted.kind }} in {{ wanted.version }}. Move the manifest or the chart to the current API. If only the installed release still names the old one, the mapkubeapis plugin of Helm corrects its record.
      {%- elif is_unknown_kind -%}
      The cluster has no CRD for {{ wanted.kind ~ " in " ~ wanted.version if wanted else "that kind" }}. Deploy the CRD as a bundle of its own, and name that bundle under dependsOn in {{ shared.deployment_options_file }}.
      {%- elif is_immutable -%}
      The change touches a field that cannot change on an existing object. Revert the change, or rename the object. Renaming deletes the old object, which is fine for a Job or a ConfigMap. You can also delete the object, but that stops it, and a PersistentVolumeClaim may lose its data.
      {%- elif is_cluster_scoped -%}
      The bundle is limited to one namespace but contains a cluster-scoped object. Use defaultNamespace instead of namespace in fleet.yaml, and remove targetNamespace from the GitRepo. Keep the same namespace, or the agent uninstalls the release in the old one. If that limit isolates a tenant, ask before you remove it.
      {%- elif is_kube_version -%}
      The chart does not support this cluster's version of Kubernetes. Use a version of the chart that does, or upgrade the cluster.
      {%- elif is_values_from -%}
      The bundle reads a Secret or a ConfigMap, usually through helm.valuesFrom, and that object or its key is missing. It must be on the downstream cluster, not on the management cluster.
      {%- elif is_yaml -%}
      A manifest is not valid YAML. For a chart, the line number refers to the rendered file, which `helm template --debug` shows.
      {%- elif is_render -%}
      The chart does not render with the values that it gets. Supply or correct the value that the message names, and try it with `helm template`.
      {%- elif is_denied -%}
      A policy or a quota of the cluster rejects an object. Change the object to comply, or ask the policy's owner for an exception.
      {%- else -%}
      The cluster does not accept a field of an object. Correct the field that the message names. If it is new, the CRD on this cluster may be too old for it.
      {%- endif %}
    teach: |
      Most failures show as ErrApplied, and the agent retries them. Validation, YAML and kubeVersion errors count as applied: they show as NotReady with Installed=False, and are not tried again until the bundle changes.
    quiz:
      question: The message says "no matches for kind" about a custom resource. What is wrong?
      answer: The cluster lacks the CRD, or that version of it
      why: Helm looks up every kind before it applies anything.
      wrong:
        - {answer: The GitRepo's targets match no cluster, why: Then there would be no BundleDeployment to report it.}
        - {answer: The agent has no permission to create it, why: That message says "forbidden".}

  - id: pick-way
    title: Choose a fix
    choose:
      - {label: I will change the bundle or the cluster now, goto: correct-it}
      - {label: The cluster is already fixed. Deploy again, goto: force-sync, when: [{expr: gitrepo}]}

  - id: correct-it
    title: Fix the bundle or the cluster
    manual:
      do: Make the change that fixes the error. If a commit caused the error, the quickest fix is to revert it.
    verify: &installed
      within: 5m
      stages:
        - {see: Helm has installed the bundle, that: [{expr: shared.deployment_installed}]}
    otherwise: force-sync
    then: end

  - id: force-sync
    use: force-sync
    when: [{expr: gitrepo}]
    explain: |
      The agent retries some of these errors only slowly, and others never. A sync helps after a change to the cluster. It does nothing for a manifest that is still wrong.
    verify: *installed
    quiz:
      question: You updated a CRD by hand, and the bundle still says "not installed" with the old error. What now?
      answer: Force a sync
      why: Fleet recorded the failed attempt as applied, so nothing else starts a new one.
      wrong:
        - {answer: Wait for the next retry, why: The agent does not retry validation errors.}
        - {answer: Delete the BundleDeployment, why: The agent would uninstall what is running.}
        - {answer: Set helm.force, why: That replaces objects instead of patching them. This error does not need that risk.}
