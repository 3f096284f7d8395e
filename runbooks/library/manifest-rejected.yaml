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
look_alikes:
  - {sign: The bundle is installed and its pods are unhealthy. The problem is in the workload.}
  - {sign: The chart is in the repository and its values never reach it., runbook: inline-chart}
  - {sign: The Bundle itself reports a values template., runbook: values-template-error}
  - {sign: An object belongs to another release., runbook: helm-ownership-conflict}
target: bundledeployments.fleet.cattle.io
stage: applied
causes: [dependency-blocked, rollout-stalled]
after: [cluster-offline]

message: shared.deployment_error
cases:
  - id: api-removed
    matches: 'no matches for kind "(?P<kind>[^"]+)" in version "(?P<version>(?:apps|autoscaling|batch|extensions|policy|(?!gateway\.|snapshot\.)[a-z.]+\.k8s\.io)/v\d+(?:alpha|beta)\d+)"'
    example: 'resource mapping not found for name: "web": no matches for kind "Ingress" in version "extensions/v1beta1"'
    cause: This version of Kubernetes no longer serves {{ match.kind }} in {{ match.version }}.
    do: >-
      Move the manifest or the chart to the current API. If only the installed release still names the old one,
      the mapkubeapis plugin of Helm corrects its record.
  - id: crd-missing
    matches:
      - 'no matches for kind "(?P<kind>[^"]+)" in version "(?P<version>[^"]+)"'
      - no matches for kind|resource mapping not found
    example: 'resource mapping not found for name: "one": no matches for kind "Widget" in version "example.com/v1"'
    cause: The cluster has no CRD for {{ match.kind ~ " in " ~ match.version if match.kind else "that kind" }}.
    do: Deploy the CRD as a bundle of its own, and name that bundle under dependsOn in {{ shared.deployment_options_file }}.
  - id: immutable-field
    matches: 'is immutable|Forbidden: updates to|may not change once set|cannot change roleRef'
    example: 'cannot patch "web" with kind Deployment: Deployment.apps "web" is invalid: spec.selector: field is immutable'
    cause: The change touches a field that cannot change on an existing object.
    do: >-
      Revert the change, or rename the object. Renaming deletes the old object, which is fine for a Job or a
      ConfigMap. You can also delete the object, but that stops it, and a PersistentVolumeClaim may lose its data.
  - id: cluster-scoped-object
    matches: invalid cluster scoped object
    example: 'error while running post render on files: invalid cluster scoped object [name=falco kind=ClusterRole]'
    cause: The bundle is limited to one namespace but contains a cluster-scoped object.
    do: >-
      Use defaultNamespace instead of namespace in fleet.yaml, and remove targetNamespace from the GitRepo. Keep the
      same namespace, or the agent uninstalls the release in the old one. If that limit isolates a tenant, ask
      before you remove it.
  - id: kube-version
    matches: chart requires kubeVersion
    example: 'chart requires kubeVersion: < 1.30.0-0 which is incompatible with Kubernetes v1.31.4'
    cause: The chart does not support this cluster's version of Kubernetes.
    do: Use a version of the chart that does, or upgrade the cluster.
  - id: values-source-missing
    matches: 'use it in valuesFrom|^(?:secrets|configmaps) "[^"]+" not found$'
    example: secrets "web-values" not found
    cause: The bundle reads a Secret or a ConfigMap, usually through helm.valuesFrom, and that object or its key is missing.
    do: Create it. It must be on the downstream cluster, not on the management cluster.
  - id: kustomize-file-missing
    matches: "accumulating resources.*'(?P<file>[^']+)' doesn't exist"
    example: >-
      error while running post render on files: accumulating resources: accumulation err='accumulating resources from
      'ingress.yaml': 'ingress.yaml' doesn't exist': must build at directory: not a valid directory: 'ingress.yaml' doesn't exist
    cause: kustomization.yaml lists {{ match.file }}, which is not in the Bundle.
    do: >-
      Commit that file next to {{ shared.deployment_options_file }}, or remove it from kustomization.yaml. A Bundle
      only has the files under its own path that .fleetignore does not list.
  - id: deployer-account-missing
    matches: 'looking up service account (?P<namespace>[\w-]+)/(?P<name>[\w.-]+): serviceaccounts? "[^"]+" not found'
    unless: 'is forbidden: error looking up'
    example: 'looking up service account cattle-fleet-system/team-deployer: ServiceAccount "team-deployer" not found'
    cause: The bundle is to be deployed as the ServiceAccount {{ match.name }}, which this cluster does not have.
    do: >-
      Create it in the namespace {{ match.namespace }} of the downstream cluster, with the rights that the bundle
      needs. Or correct spec.serviceAccount of the GitRepo.
  - id: namespace-terminating
    matches: 'unable to create new content in namespace (?P<namespace>\S+) because it is being terminated'
    example: >-
      create: failed to create: secrets "sh.helm.release.v1.shop-web.v1" is forbidden: unable to create new content
      in namespace shop because it is being terminated
    cause: The namespace {{ match.namespace }} is being deleted, so nothing can be created in it.
    do: >-
      The namespace's conditions name the objects and finalizers that it waits for. Get their controllers running.
      Once it is gone, Fleet creates it again.
    commands: ["{{ agent.kubectl | namespace }} describe namespace {{ match.namespace }}"]
  - id: hook-fails
    matches:
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: resource Job/(?P<namespace>[\w-]+)/(?P<job>[\w.-]+) not ready'
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: .*job (?P<job>[\w.-]+) failed'
    example:
      - 'pre-upgrade hooks failed: resource Job/shop/migrate not ready. status: Failed, message: Job Failed. failed: 1/1'
      - 'failed pre-install: 1 error occurred: * job migrate failed: BackoffLimitExceeded'
    cause: The chart's {{ match.hook }} hook, the Job {{ match.job }}, fails. The agent runs it again at every retry.
    do: Fix the error in the Job's log, or revert the commit. If the Job must not run again, revert at once.
    commands:
      - '{{ agent.kubectl | namespace(match.namespace | default("NAMESPACE")) }} logs {{ "job/" ~ match.job }}'
  - id: template-in-plain-yaml
    matches: 'invalid map key: map.*\.(Values|Release|Chart)\.'
    example: >-
      error while running post render on files: yaml: invalid map key: map[interface {}]interface {}{".Values.username":interface {}(nil)}
    cause: A manifest uses a Helm template, but its folder has no Chart.yaml, so nothing fills it in.
    do: Add a Chart.yaml and move the manifests into templates/, or write the value into the manifest.
  - id: invalid-yaml
    matches: YAML parse error|MalformedYAMLError|error converting YAML to JSON
    example: 'YAML parse error on web/templates/a.yaml: error converting YAML to JSON: yaml: line 4'
    cause: A manifest is not valid YAML.
    do: Correct it. For a chart, the line number refers to the rendered file, which `helm template --debug` shows.
  - id: value-rejected
    matches: execution error at|meet the specifications of the schema
    example: 'execution error at (chat/templates/secret.yaml:31:19): Please specify a password'
    cause: &does-not-render The chart does not render with the values that it gets.
    do: &correct-value Supply or correct the value that the message names, and try it with `helm template`.
  - id: template-fails
    matches: 'parse error (?:at|in) |executing "[^"]+" at <'
    example: 'template: web/templates/a.yaml:4:11: executing "web/templates/a.yaml" at <include "web.name" .>: error calling include'
    cause: *does-not-render
    do: *correct-value
  - id: webhook-broken
    matches:
      - 'admission webhook "(?P<webhook>[^"]+)" denied the request: Internal error occurred'
      - 'failed calling webhook "(?P<webhook>[^"]+)"'
    example:
      - 'admission webhook "validator.example.com" denied the request: Internal error occurred: no route match found'
      - 'Internal error occurred: failed calling webhook "validate.example.com": failed to call webhook: no endpoints available for service "validator"'
    cause: The admission webhook {{ match.webhook }} does not work. The manifest is not at fault.
    do: >-
      Get the pods behind that webhook running. If its product was removed, ask the cluster's owner to remove the
      webhook configuration too.
    commands: ["{{ agent.kubectl | namespace }} get validatingwebhookconfigurations,mutatingwebhookconfigurations"]
  - id: denied-by-policy
    matches: 'admission webhook "[^"]+" denied|ValidatingAdmissionPolicy .* denied|is forbidden: (?:exceeded quota|violates PodSecurity)'
    example: 'admission webhook "validate.kyverno.svc-fail" denied the request: require-labels: label app is required'
    cause: A policy or a quota of the cluster rejects an object.
    do: Change the object to comply, or ask the policy's owner for an exception.
  - id: deployer-lacks-rights
    matches: 'User "system:serviceaccount:[\w-]+:(?P<name>[\w.-]+)" cannot (?P<verb>\w+) resource "(?P<resource>[^"]+)"'
    example: >-
      query: failed to query with labels: secrets is forbidden: User "system:serviceaccount:cattle-fleet-system:team-deployer"
      cannot list resource "secrets" in API group "" in the namespace "shop"
    cause: The ServiceAccount {{ match.name }}, which deploys the bundle, may not {{ match.verb }} {{ match.resource }}.
    do: >-
      Give it that right on the downstream cluster, or remove the object from the bundle. Helm also needs every
      right to Secrets in the release's namespace.
  - id: overlay-has-no-base
    matches: 'failed to find base file (?P<file>\S+) to patch'
    example: failed to find base file deployment.yaml to patch
    cause: An overlay patches {{ match.file }}, which is not in the Bundle.
    do: Name the patch after its base file, with _patch before the extension, at the same path under overlays/NAME/.
  - id: field-rejected
    matches: 'error validating data|unknown field|field not declared in schema|failed to create typed patch|cannot be handled as a|" is invalid: '
    example: 'error validating data: ValidationError(Deployment.spec): unknown field "replica" in io.k8s.api.apps.v1.DeploymentSpec'
    cause: The cluster does not accept a field of an object.
    do: Correct the field that the message names. If it is new, the CRD on this cluster may be too old for it.


probes:
  retry:
    first:
      - if: the error is in the condition Installed
        when: [{expr: shared.deployment_applied}]
        text: No. The agent counts this attempt as applied, and waits for a change of the bundle or a forced sync.
      - text: Yes, but it waits longer after each failure.

detect:
  where:
    - {condition: [Deployed, Installed], status: false, matches_cases_of: manifest-rejected}
    - any: [&refused {condition: Deployed, status: false, matches_cases_of: manifest-rejected}, {expr: shared.deployment_applied}]
    # In a first rollout, another bundle may be about to bring the CRD, the values or the webhook's pod.
    - not:
        all:
          - {condition: Deployed, status: false, newer_than: 2m}
          - {field: id, of: cause, in: [api-removed, crd-missing, values-source-missing, webhook-broken]}
  if_named: [*refused]
  evidence: "{{ shared.deployment_name }} was rejected: {{ shared.deployment_error | excerpt }}"

steps:
  - id: what-it-means
    title: Does the agent try again?
    explain: "{{ retry }}"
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
    if: the bundle comes from a GitRepo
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
