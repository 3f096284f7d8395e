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
  # Kinds that the cluster does not know.
  - id: api-removed
    matches: 'no matches for kind "(?P<kind>[^"]+)" in version "(?P<version>(?:apps|autoscaling|batch|extensions|policy|(?!gateway\.|snapshot\.)[a-z.]+\.k8s\.io)/v\d+(?:alpha|beta)\d+)"'
    example: 'resource mapping not found for name: "web": no matches for kind "Ingress" in version "extensions/v1beta1"'
    example_from: source
    cause: This version of Kubernetes no longer serves {{ match.kind }} in {{ match.version }}.
    do: >-
      Move the manifest or the chart to the current API. If only the installed release still names the old one,
      the mapkubeapis plugin of Helm corrects its record.
  - id: wrong-api-group
    matches:
      - 'no matches for kind "(?P<kind>Deployment|StatefulSet|DaemonSet|Job|CronJob|Ingress|NetworkPolicy|(?:Cluster)?Role(?:Binding)?)" in version "(?P<version>v1|apps?/v1|batch/v1|extensions/v1)"'
      - 'no matches for kind "(?P<kind>Service|ConfigMap|Secret|Pod|Namespace|ServiceAccount|PersistentVolumeClaim)" in version "(?P<version>(?:apps|core|batch)/v1)"'
    example: |-
      unable to build kubernetes objects from release manifest: resource mapping not found for name: "web" namespace: "" from "": no matches for kind "Deployment" in version "v1"
      ensure CRDs are installed first
    example_from: captured
    cause: '{{ match.kind }} is built into Kubernetes, but not under the apiVersion {{ match.version }}. No CRD is missing.'
    do: Correct apiVersion in the manifest. The command shows the right one for each kind.
    commands: ["{{ agent.kubectl | namespace }} api-resources"]
  - id: crd-missing
    matches:
      - 'no matches for kind "(?P<kind>[^"]+)" in version "(?P<version>[^"]+)"'
      - no matches for kind|resource mapping not found
    example: 'resource mapping not found for name: "one" namespace: "" from "": no matches for kind "Widget" in version "example.com/v1"'
    example_from: captured
    cause: The cluster has no CRD for {{ match.kind ~ " in " ~ match.version if match.kind else "that kind" }}.
    do: Deploy the CRD as a bundle of its own, and name that bundle under dependsOn in {{ shared.deployment_options_file }}.
  - id: crd-chart-missing
    matches: 'execution error at .*CRDs? (?:are|is) (?:missing|not installed)'
    example: >-
      execution error at (logging/templates/validate-install-crd.yaml:26:7): Required CRDs are missing. Please install
      the corresponding CRD chart before installing this chart.
    example_from: report
    cause: The chart checks for its CRDs, and they are not on this cluster. Its values are not at fault.
    do: >-
      Deploy the matching CRD chart at the same version, and name its bundle under dependsOn. If that bundle exists
      and fails, fix it first.

  # What the agent reads before it renders.
  - id: chart-login-read-downstream
    fleet: ">=0.12.0,<0.13.1"
    when: [{expr: lacks_chart_login}]
    cause: >-
      The agent looks for the Secret of helmSecretName on the downstream cluster, but Fleet copies it only to the
      management cluster.
    do: >-
      Upgrade Fleet, which restarts its controllers and agents. Until then, deploy this chart with a GitRepo, whose
      job downloads it on the management cluster. Creating the Secret again there does not help.
    bug: https://github.com/rancher/fleet/issues/3658
    fixed_in: [0.13.1, 0.14.0]
  - id: chart-login-not-copied
    when: [{expr: lacks_chart_login}]
    cause: The agent needs its own copy of the Secret of helmSecretName, and Fleet has not made that copy.
    do: Check that the Secret is in the HelmOp's namespace on the management cluster. Fleet copies it from there.
  - id: values-key-missing
    matches: 'key (?P<key>\S+) is missing from (?P<kind>secret|configmap) (?P<name>[^\s,]+), can.t use it in valuesFrom'
    example: key values.yaml is missing from configmap shop/web-values, can't use it in valuesFrom
    example_from: captured
    cause: The {{ match.kind }} {{ match.name }} exists, but helm.valuesFrom reads its key {{ match.key }}, which it does not have.
    do: >-
      Set key in that entry of helm.valuesFrom, or rename the key on the downstream cluster. Without a key, Fleet
      reads values.yaml.
  - id: values-copy-elsewhere
    fleet: ==0.14.0
    when:
      - some: target.spec.options.downstreamResources
        where: [{expr: item.name == absent_source}]
      - some: values_sources
        where:
          - {field: name, equals: "{{ absent_source }}"}
          - {field: namespace, is: set, differs_from: release_namespace}
    cause: >-
      downstreamResources copies {{ absent_source }} into the release's namespace, but the agent looks for it in the
      namespace that helm.valuesFrom names.
    do: Remove namespace from that entry of helm.valuesFrom.
    bug: https://github.com/rancher/fleet/issues/4274
    fixed_in: [0.14.1, 0.15.0]
  - id: values-source-missing
    matches: '(?:^|deploying bundle: )(?P<kind>secret|configmap)s? "(?P<name>[^"]+)" not found$'
    unless: 'sh\.helm\.release'
    example:
      - 'configmaps "web-values" not found'
      - 'ConfigMap "web-values" not found'
    example_from: [captured, captured]
    cause: The bundle reads the {{ match.kind | lower }} {{ match.name }}, usually through helm.valuesFrom, and the agent does not find it.
    do: >-
      Create it on the downstream cluster, not on the management cluster. If the entry of helm.valuesFrom names no
      namespace, it must be in the release's namespace.
  - id: values-not-a-map
    matches: '(?:^|deploying bundle: )(?:error unmarshaling JSON: .*into Go value of type map|error converting YAML to JSON)'
    when: [{field: spec.options.helm.valuesFrom, is: set}]
    example: >-
      error unmarshaling JSON: while decoding JSON: json: cannot unmarshal string into Go value of type
      map[string]interface {}
    example_from: captured
    cause: A key that helm.valuesFrom reads does not hold a YAML map. Fleet reads it as a whole values file, not as one value.
    do: >-
      Put valid YAML into that key on the downstream cluster, with the same structure as the chart's values.yaml. In a
      Secret, check that it is not encoded with base64 twice.
  - id: deployer-account-missing
    matches: 'looking up service account (?P<namespace>[\w-]+)/(?P<name>[\w.-]+): serviceaccounts? "[^"]+" not found'
    unless: 'is forbidden: error looking up'
    example: 'looking up service account cattle-fleet-system/team-deployer: ServiceAccount "team-deployer" not found'
    example_from: captured
    cause: The bundle is to be deployed as the ServiceAccount {{ match.name }}, which this cluster does not have.
    do: >-
      Create it in the namespace {{ match.namespace }} of the downstream cluster, with the rights that the bundle
      needs. Or correct spec.serviceAccount of the GitRepo.
  - id: api-name-unreachable
    matches: 'cluster unreachable: Get "https://kubernetes\.default/'
    example:
      - >-
        cluster reachability check failed: kubernetes cluster unreachable: Get "https://kubernetes.default/version":
        dial tcp: lookup kubernetes.default: no such host
      - >-
        Kubernetes cluster unreachable: Get "https://kubernetes.default/version": dial tcp: lookup kubernetes.default:
        no such host
    example_from: [captured, captured]
    cause: >-
      To deploy as a ServiceAccount, the agent calls its own cluster by the name kubernetes.default, and that call
      fails. Bundles without a serviceAccount do not use this name.
    do: Get the DNS of the downstream cluster working. If the agent has a proxy, add kubernetes.default to its NO_PROXY.
  - id: namespace-must-exist
    matches: 'target namespace (?P<namespace>\S+) does not exist on downstream cluster'
    example: 'target namespace shop does not exist on downstream cluster'
    example_from: source
    cause: The workspace only allows namespaces with certain labels, so Fleet does not create {{ match.namespace }} by itself.
    do: Ask the cluster's owner to create it, with the labels that allowedTargetNamespaceSelector asks for.
  - id: namespace-not-allowed
    matches: 'target namespace (?P<namespace>\S+) does not match AllowedTargetNamespaceSelector'
    example: >-
      target namespace shop does not match AllowedTargetNamespaceSelector (team=shop); namespace labels map[team:web]
    example_from: source
    cause: A restriction of the workspace keeps its bundles out of the namespace {{ match.namespace }}, because of its labels.
    do: >-
      Ask the namespace's owner to add the labels. You can also deploy to an allowed namespace, but that uninstalls
      any release in the old one.

  # Overlays and kustomize.
  - id: overlay-has-no-base
    matches: 'failed to find base file (?P<file>\S+) to patch'
    example: failed to find base file deployment.yaml to patch
    example_from: source
    cause: An overlay patches {{ match.file }}, which is not in the Bundle.
    do: Name the patch after its base file, with _patch before the extension, at the same path under overlays/NAME/.
  - id: overlay-patch-fails
    matches: '(?:^|deploying bundle: )failed to patch (?P<file>\S+\.(?:ya?ml|json)): '
    example: >-
      failed to patch main.yaml: remove operation does not apply: doc is missing path: "/spec/replicas": missing value
    example_from: captured
    cause: An overlay for this cluster does not fit {{ match.file }}. Clusters without that overlay are not affected.
    do: Compare the _patch file under overlays/ with its base. In a JSON patch, replace and remove need a path that exists.
  - id: kustomize-remote-base
    matches: 'accumulating resources from ''(?:\w+://|git@|[\w.-]+\.[a-z]{2,}/)[^'']*''.*(?:URL is a git repository|git fetch|no .git. program|dial tcp|status code)'
    example: >-
      error while running post render on files: accumulating resources: accumulation err='accumulating resources from
      'http://git.example.com:8000/bases.git//web?ref=main': URL is a git repository': failed to run '/usr/bin/git fetch
      --depth=1 http://git.example.com:8000/bases.git main': remote: Not found
    example_from: captured
    cause: >-
      kustomization.yaml names a URL, and the agent cannot download it. kustomize runs on the downstream cluster,
      without the credentials of the GitRepo.
    do: Copy that base into the bundle's folder, and list it by its path.
  - id: kustomize-file-above
    matches: 'security; file ''(?P<file>[^'']+)'' is not in or below'
    example: >-
      error while running post render on files: accumulating resources: accumulation err='accumulating resources from
      '../a.yaml': security; file 'a.yaml' is not in or below 'prod'': must build at directory: 'a.yaml': file is not
      directory
    example_from: captured
    cause: kustomize may only read single files below its own folder, and {{ match.file }} is outside. Fleet cannot turn that rule off.
    do: Move the file into that folder. Or give its folder a kustomization.yaml, and list the folder instead of the file.
  - id: kustomize-folder-unlisted
    matches: 'unable to find one of .kustomization\.yaml.* in directory ''(?P<folder>[^'']+)'''
    example: >-
      error while running post render on files: accumulating resources: accumulation err='accumulating resources from
      'base': 'base' must resolve to a file': couldn't make target for path 'base': unable to find one of
      'kustomization.yaml', 'kustomization.yml' or 'Kustomization' in directory 'base'
    example_from: captured
    cause: The folder {{ match.folder }} is listed as a base, but has no kustomization.yaml of its own.
    do: Add one that lists its manifests, or list those files one by one. Check that .fleetignore does not leave it out.
  - id: kustomize-duplicate
    matches: 'may not add resource with an already registered id: (?P<id>[^\s'']+)'
    example: >-
      error while running post render on files: accumulating resources: accumulation err='merging resources from
      'copy.yaml': may not add resource with an already registered id: ConfigMap.v1.[noGrp]/web.[noNs]': must build at
      directory: 'copy.yaml': file is not directory
    example_from: captured
    cause: kustomize gets {{ match.id }} twice, from two files or from a base that is included twice.
    do: List it once. To change an object of a base, put the second file under patches and not under resources.
  - id: kustomize-outside-bundle
    matches: 'accumulating resources.*''(?P<path>\.\./[^'']+)'' doesn''t exist'
    example: >-
      error while running post render on files: accumulating resources: accumulation err='accumulating resources from
      '../../base': '../../base' doesn't exist': must build at directory: not a valid directory: '../../base' doesn't
      exist
    example_from: captured
    cause: kustomization.yaml lists {{ match.path }}, which is not in the Bundle. A Bundle has nothing from above its own folder.
    do: >-
      Check the spelling. Then put fleet.yaml into a folder that holds both the base and the overlay, and set
      kustomize.dir. A new path renames the Bundle and uninstalls the old release, so first deploy keepResources: true,
      and keep the release's name with helm.releaseName.
  - id: kustomize-file-missing
    matches: '(?:accumulating resources|trouble configuring builtin|loading KV pairs)[\s\S]*''(?P<file>[^'']+)'' doesn''t exist'
    example:
      - >-
        error while running post render on files: accumulating resources: accumulation err='accumulating resources from
        'ingress.yaml': 'ingress.yaml' doesn't exist': must build at directory: not a valid directory: 'ingress.yaml'
        doesn't exist
      - |-
        error while running post render on files: trouble configuring builtin PatchTransformer with config: `
        path: replicas.yaml
        `: failed to get the patch file from path(replicas.yaml): 'replicas.yaml' doesn't exist
    example_from: [captured, captured]
    cause: kustomization.yaml lists {{ match.file }}, which is not in the Bundle.
    do: >-
      Commit that file next to {{ shared.deployment_options_file }}, or remove it from kustomization.yaml. A Bundle
      only has the files under its own path that .fleetignore does not list.
  - id: kustomize-patch-target
    matches: 'failed to find unique target for patch (?P<id>[^\s'']+)'
    example: >-
      error while running post render on files: no resource matches strategic merge patch
      "ConfigMap.v1.[noGrp]/api.[noNs]": no matches for Id ConfigMap.v1.[noGrp]/api.[noNs]; failed to find unique target
      for patch ConfigMap.v1.[noGrp]/api.[noNs]
    example_from: captured
    cause: A patch is for {{ match.id }}, and kustomize does not find exactly one such object among its resources.
    do: Give the patch the same apiVersion, kind, name and namespace as the object in the base, before any prefix is added.
  - id: kustomize-patch-path
    matches: 'post render on .*(?P<operation>add|replace|remove) operation does not apply: doc is missing (?:path|key): "?(?P<path>[^\s":]+)'
    example: >-
      error while running post render on files: replace operation does not apply: doc is missing path: /spec/replicas:
      missing value
    example_from: captured
    cause: A JSON patch in kustomization.yaml needs {{ match.path }}, but an object that it selects does not have that path.
    do: Use add for a new field, and add its parent first. Check that the patch's target selects no other objects.
  - id: kustomize-generator-base
    matches: 'Name:"(?P<name>[^"]+)".* does not exist; cannot merge or replace'
    example: >-
      error while running post render on files: merging from generator &{0x2fcd63ff2c30 <nil>}: id
      resid.ResId{Gvk:resid.Gvk{Group:"", Version:"v1", Kind:"ConfigMap", isClusterScoped:false}, Name:"settings",
      Namespace:""} does not exist; cannot merge or replace
    example_from: captured
    cause: The generator {{ match.name }} has the behavior merge or replace, but no base has an object of that name and namespace.
    do: Give it the name and the namespace that the base uses, or remove behavior to create a new object.
  - id: kustomize-plugins-off
    matches: 'must specify --enable-helm|external plugins disabled'
    example: |-
      error while running post render on files: trouble configuring builtin HelmChartInflationGenerator with config: `
      name: web
      `: must specify --enable-helm
    example_from: captured
    cause: kustomization.yaml uses helmCharts or a plugin. Fleet runs kustomize without them, and has no setting for that.
    do: >-
      Name the chart under helm in fleet.yaml. Fleet then passes the rendered chart through kustomization.yaml. For a
      plugin, commit its output.
  - id: kustomization-invalid
    matches: 'invalid Kustomization: |kustomization\.yaml is empty'
    example: >-
      not installed: error while running post render on files: invalid Kustomization: json: unknown field "resource"
    example_from: captured
    cause: The fault is in kustomization.yaml itself, not in a manifest. A key is wrong, or is too new for the kustomize in the agent.
    do: Correct the key that the message names, and try the folder with `kubectl kustomize`.

  # Loading and rendering the chart.
  - id: subchart-broken
    matches: 'error unpacking (?:subchart )?(?:tar in )?(?P<name>[^\s:]+)(?: in |: expected)'
    example: 'error unpacking subchart cache in web: Chart.yaml file is missing'
    example_from: captured
    cause: Helm reads everything under charts/ as a subchart, and {{ match.name }} is not a valid one.
    do: >-
      Move other folders out of charts/. For a real subchart, commit its Chart.yaml, and check that its archive is not
      a Git LFS pointer.
  - id: chart-file-invalid
    matches: 'validation: (?:chart\.metadata|more than one dependency|dependenc)|cannot load Chart\.yaml'
    example: 'validation: chart.metadata.version "latest" is invalid'
    example_from: captured
    cause: Helm cannot load the chart, because its Chart.yaml is wrong. No template has been rendered yet.
    do: Give Chart.yaml an apiVersion, a name, a version such as 1.2.3 and unique dependencies. `helm lint` checks it.
  - id: chart-values-invalid
    matches: 'cannot load values\.yaml'
    example:
      - >-
        cannot load values.yaml: cannot unmarshal yaml document: error converting YAML to JSON: yaml: mapping values are
        not allowed in this context
      - 'cannot load values.yaml: error converting YAML to JSON: yaml: mapping values are not allowed in this context'
    example_from: [captured, captured]
    cause: The chart's own values.yaml is not a valid YAML map. The values in fleet.yaml are not at fault.
    do: Correct that file. Helm does not fill in templates there, so put quotes around a value that starts with a brace.
  - id: kube-version
    matches: chart requires kubeVersion
    example: 'chart requires kubeVersion: < 1.30.0-0 which is incompatible with Kubernetes v1.31.4'
    example_from: captured
    cause: The chart does not support this cluster's version of Kubernetes.
    do: Use a version of the chart that does, or upgrade the cluster.
  - id: subchart-schema-not-skipped
    fleet: <0.11.0
    matches: &breaks-schema 'meet the specifications of the schema'
    when: [{field: spec.options.helm.skipSchemaValidation, is: set}]
    example: |-
      values don't meet the specifications of the schema(s) in the following chart(s):
      cache:
      - global: Additional property fleet is not allowed
    example_from: source
    cause: helm.skipSchemaValidation is set, but this version of Fleet still checks the schemas of subcharts.
    do: >-
      Correct each value that the message lists. If you cannot, keep a copy of the chart in Git, without the
      values.schema.json of that subchart.
    fixed_in: [0.11.0]
  - id: schema-violated
    matches: *breaks-schema
    example:
      - |-
        values don't meet the specifications of the schema(s) in the following chart(s):
        web:
        - at '/replicas': got string, want integer
      - |-
        values don't meet the specifications of the schema(s) in the following chart(s):
        web:
        - replicas: Invalid type. Expected: integer, given: string
    example_from: [captured, captured]
    cause: The values break the chart's values.schema.json. A new version of a chart often renames a value or changes its type.
    do: >-
      Correct each value that the message lists. If the schema refuses the property global or fleet, it must allow
      global.fleet, which Fleet adds by itself. helm.skipSchemaValidation turns off the whole check.
  - id: value-rejected
    matches: execution error (?:at|in) \(
    example: 'execution error at (web/templates/main.yaml:3:8): Please set a colour'
    example_from: captured
    cause: The chart does not render with the values that it gets. Its author has added a check, and that check fails.
    do: Supply or correct the value that the message names, and try it with `helm template`.
  - id: helper-missing
    matches: 'no template "(?P<name>[^"]+)" associated with template|template "(?P<other>[^"]+)" not defined'
    example:
      - |-
        web/templates/main.yaml:3:8
          executing "web/templates/main.yaml" at <include "common.names.fullname" .>:
            error calling include:
        template: no template "common.names.fullname" associated with template "gotpl"
      - >-
        template: web/templates/main.yaml:3:8: executing "web/templates/main.yaml" at <include "common.names.fullname"
        .>: error calling include: template: no template "common.names.fullname" associated with template "gotpl"
    example_from: [captured, captured]
    cause: >-
      The chart uses the named template {{ match.name or match.other }}, which no file of the Bundle defines. It
      usually comes from _helpers.tpl or from a library chart.
    do: >-
      Correct the name, or commit the file that defines it. For a library chart, list it under dependencies in
      Chart.yaml, and leave helm.disableDependencyUpdate off.
  - id: value-parent-missing
    matches: 'at <\$?(?P<value>\.Values\.[\w.]+)>:\s+nil pointer evaluating'
    example: |-
      web/templates/main.yaml:3:15
        executing "web/templates/main.yaml" at <.Values.ingress.host>:
          nil pointer evaluating interface {}.host
    example_from: captured
    cause: The chart reads {{ match.value }}, but a map above that value is not set at all.
    do: >-
      Set the whole path in the values, and check its spelling and indentation. A key with nothing after it is null,
      and removes the chart's default.
  - id: value-wrong-type
    matches: 'wrong type for value; expected (?P<wanted>[^;]+); got (?P<given>[^\s;]+)|incompatible types for comparison'
    example:
      - |-
        web/templates/main.yaml:3:28
          executing "web/templates/main.yaml" at <63>:
            wrong type for value; expected string; got float64
      - >-
        template: web/templates/main.yaml:3:28: executing "web/templates/main.yaml" at <63>: wrong type for value;
        expected string; got float64
    example_from: [captured, captured]
    cause: A value has another type than the template needs. YAML reads 1.5 as a number and true as a boolean, unless they have quotes.
    do: Find the value on the template's line that the message names. Put quotes around it if it is text, or remove them if it is not.
  - id: value-wrong-shape
    matches: 'at <\$?(?P<value>\.Values\.[\w.]+)>:\s+(?:can.t evaluate field \w+ in type (?:interface|string|\[\])|range can.t iterate over)'
    example: |-
      web/templates/main.yaml:3:15
        executing "web/templates/main.yaml" at <.Values.image.tag>:
          can't evaluate field tag in type interface {}
    example_from: captured
    cause: >-
      The chart reads {{ match.value }}, and finds a single value where it needs a map or a list. Inside range or
      with, the template may also need $.Values.
    do: Give the value the same structure as in the values.yaml of this version of the chart.
  - id: function-unknown
    matches: 'parse error (?:at|in) \((?P<place>[^)]+)\): (?:function "[^"]+" not defined|undefined variable)'
    example: 'parse error at (web/templates/main.yaml:3): undefined variable "$labels"'
    example_from: captured
    cause: >-
      Helm does not know a name in {{ match.place }}. The braces are meant for another tool such as Prometheus, or
      the name is misspelt, or it needs a newer Helm than the agent has.
    do: >-
      If they are for another tool, move that text to a file outside templates/, and read it with .Files.Get.
      Otherwise correct the name, or use an older version of the chart.
  - id: lookup-finds-nothing
    fleet: <0.14.1
    matches: 'at <index \(lookup "[^>]*>: error calling index: index of (?:untyped nil|nil pointer)'
    unless: error calling include
    example: >-
      template: web/templates/main.yaml:6:15: executing "web/templates/main.yaml" at <index (lookup "v1" "Secret" "shop"
      "db").data "user">: error calling index: index of untyped nil
    example_from: source
    cause: >-
      The chart reads an object with lookup. The agent first renders the chart in a dry run, in which lookup finds
      nothing, even if the object exists.
    do: Make the template accept an empty result of lookup, or pass the value with helm.valuesFrom. Check that the object exists too.
    bug: https://github.com/rancher/fleet/issues/1851
    fixed_in: [0.14.1, 0.15.0]
  - id: template-fails
    matches: 'parse error (?:at|in) |executing "[^"]+" at <'
    example: >-
      template: web/templates/a.yaml:4:11: executing "web/templates/a.yaml" at <include "web.name" .>: error calling
      include
    example_from: source
    cause: The chart does not render with the values that it gets.
    do: Correct the template or the value at the last place that the message names, and try it with `helm template`.
  - id: template-in-plain-yaml
    matches: 'invalid map key: map.*\.(Values|Release|Chart)\.'
    example: >-
      error while running post render on files: yaml: invalid map key: map[interface {}]interface
      {}{".Values.username":interface {}(nil)}
    example_from: captured
    cause: A manifest uses a Helm template, but its folder has no Chart.yaml, so nothing fills it in.
    do: Add a Chart.yaml and move the manifests into templates/, or write the value into the manifest.
  - id: helm-splits-at-dashes
    fleet: ">=0.15.1,<0.16.0"
    matches: 'error merging manifests: parsing (?P<file>[^\s:]+): .*(?:could not find expected '':''|but got ScalarNode)'
    example: >-
      error merging manifests: parsing web/templates/hook-config-map.yaml: MalformedYAMLError: yaml: line 106: could not
      find expected ':'
    example_from: report
    cause: >-
      Fleet 0.15 brought Helm 4. From 0.15.1, it can cut a manifest at dashes inside a script or a comment. If the chart
      worked before, {{ match.file }} is probably valid.
    do: >-
      Render the chart with `helm template` of Helm 3. If that fails too, correct the YAML. Otherwise shorten each run
      of six or more dashes in the text that this file includes, or upgrade Fleet.
    bug: https://github.com/rancher/fleet/issues/5084
    fixed_in: [0.16.0]
  - id: separator-joined
    fleet: ==0.15.0
    matches: 'merging manifests: parsing (?P<file>[^\s:]+): invalid document separator: ---\w'
    example: 'error merging manifests: parsing web/templates/main.yaml: invalid document separator: ---apiVersion: v1'
    example_from: source
    cause: >-
      {{ match.file }} trims the white space after a ---, so the next line is joined to it. Helm 3 accepted that, and
      the Helm 4 of this Fleet does not.
    do: In the first template action after that ---, remove the dash that trims white space on its left.
    bug: https://github.com/helm/helm/pull/31868
    fixed_in: [0.15.1, 0.16.0]
  - id: json-template-rewritten
    fleet: ">=0.15.0,<0.15.3"
    matches: &bad-json 'post render on files: invalid character .\w. looking for beginning of object key'
    example: &unquoted-key >-
      error while running post render on files: invalid character 'a' looking for beginning of object key string
    example_from: report
    cause: A template writes a whole object as JSON. Helm 4 removes the quotes from its keys, and Fleet then cannot read it.
    do: Make that template write YAML, for example with toYaml in place of toJson. If the chart is not yours, upgrade Fleet.
    bug: https://github.com/rancher/fleet/issues/5212
    fixed_in: [0.15.3, 0.16.0]
  - id: json-key-unquoted
    matches: *bad-json
    example: *unquoted-key
    example_from: source
    cause: A manifest starts with a brace, so Fleet reads it as JSON, but one of its keys has no quotes.
    do: Write that manifest as valid JSON, or as YAML without the outer braces.
  - id: not-a-manifest
    matches: 'cannot unmarshal (?:array|string) into Go value of type (?:map\[string\]|(?:release)?util\.SimpleHead)'
    and_matches: 'post render on|SimpleHead'
    example: >-
      error while running post render on files: json: cannot unmarshal array into Go value of type map[string]interface
      {}
    example_from: captured
    cause: The bundle has a YAML or JSON document that is a list or plain text. Fleet reads every such file in the folder as a manifest.
    do: Move files for other tools out of the folder, or list them in .fleetignore. In a chart, look for stray text in templates/.
  - id: invalid-yaml
    matches: YAML parse error|MalformedYAMLError|error converting YAML to JSON
    example:
      - >-
        not installed: error merging manifests: parsing web/templates/main.yaml: MalformedYAMLError: yaml: line 3:
        mapping values are not allowed in this context
      - >-
        not installed: YAML parse error on web/templates/main.yaml: error converting YAML to JSON: yaml: line 3: mapping
        values are not allowed in this context
    example_from: [captured, captured]
    cause: A manifest is not valid YAML.
    do: Correct it. For a chart, the line number refers to the rendered file, which `helm template --debug` shows.
  - id: type-missing
    matches: '(?:apiVersion|kind) not set|Object .(?:Kind|apiVersion). is missing'
    example: >-
      unable to build kubernetes objects from release manifest: error validating "": error validating data: apiVersion
      not set
    example_from: source
    cause: A document has no apiVersion or no kind. In a chart, a template that trims white space can join that line to a comment.
    do: Find the document in the output of `helm template`. Check the spelling of both keys, and the position of each ---.
  - id: name-missing
    matches: 'resource name may not be empty'
    example:
      - 'could not get information about the resource: resource name may not be empty'
      - >-
        Unable to continue with install: could not get information about the resource ConfigMap "" in namespace "shop":
        resource name may not be empty
    example_from: [captured, captured]
    cause: An object has no metadata.name. Helm finds objects by their names, so generateName is not enough.
    do: Give it a name. If a template makes the name, set the value that it reads.
  - id: cluster-scoped-object
    matches: invalid cluster scoped object
    example: 'error while running post render on files: invalid cluster scoped object [name=falco kind=ClusterRole]'
    example_from: source
    cause: The bundle is limited to one namespace but contains a cluster-scoped object.
    do: >-
      Use defaultNamespace instead of namespace in fleet.yaml, and remove targetNamespace from the GitRepo. Keep the
      same namespace, or the agent uninstalls the release in the old one. If that limit isolates a tenant, ask
      before you remove it.

  # Hooks. What the cluster says about a hook's own objects is further down.
  - id: hook-left-behind
    matches: 'Hook (?P<hook>[\w-]+) (?P<file>\S+) failed:[\s\S]*"(?P<name>[^"]+)" already exists'
    unless: object is being deleted
    example: "failed pre-install: warning: Hook pre-install web/templates/hook.yaml failed: 1 error occurred:\n\t* jobs.batch \"migrate\" already exists"
    example_from: captured
    cause: The object {{ match.name }} is left from an earlier run of the {{ match.hook }} hook, which probably failed.
    do: >-
      Read its log first. Then add before-hook-creation to helm.sh/hook-delete-policy in {{ match.file }}. Helm then
      deletes the object and its pods, and runs the hook again at every retry.
  - id: hook-timed-out
    matches:
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: resource Job/(?P<namespace>[\w-]+)/(?P<job>[\w.-]+) not ready\W+status: InProgress'
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: (\d+ errors? occurred:\s+\* )?(timed out waiting|context deadline)'
    example:
      - |-
        pre-upgrade hooks failed: resource Job/shop/migrate not ready. status: InProgress, message: Job in progress
        context deadline exceeded
      - "not installed: failed pre-install: 1 error occurred:\n\t* timed out waiting for the condition"
    example_from: [captured, captured]
    cause: The chart's {{ match.hook }} hook did not finish in time. Its pod cannot start, keeps failing or needs longer.
    do: >-
      Look at the hook's pod. Raise helm.timeoutSeconds only if it is really working. A retry can delete the running
      Job and start it again, so revert the commit if that is not safe.
    commands: ["{{ release_kubectl }} get jobs,pods"]
  - id: hook-fails
    matches:
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: resource Job/(?P<namespace>[\w-]+)/(?P<job>[\w.-]+) not ready'
      - '(?P<hook>(pre|post)-(install|upgrade))( hooks failed)?: [\s\S]*job (?P<job>[\w.-]+) failed'
    example:
      - 'pre-upgrade hooks failed: resource Job/shop/migrate not ready. status: Failed, message: Job Failed. failed: 1/1'
      - "failed pre-install: 1 error occurred:\n\t* job migrate failed: BackoffLimitExceeded"
    example_from: [captured, captured]
    cause: The chart's {{ match.hook }} hook, the Job {{ match.job }}, fails. The agent runs it again at every retry.
    do: Fix the error in the Job's log, or revert the commit. If the Job must not run again, revert at once.
    commands: ['{{ release_kubectl }} logs {{ "job/" ~ match.job }}']

  # Admission and rights. A webhook's own words can look like any message below.
  - id: namespace-terminating
    matches: 'unable to create new content in namespace (?P<namespace>\S+) because it is being terminated'
    example: >-
      create: failed to create: secrets "sh.helm.release.v1.shop-web.v1" is forbidden: unable to create new content
      in namespace shop because it is being terminated
    example_from: captured
    cause: The namespace {{ match.namespace }} is being deleted, so nothing can be created in it.
    do: >-
      The namespace's conditions name the objects and finalizers that it waits for. Get their controllers running.
      Once it is gone, Fleet creates it again.
    commands: ["{{ agent.kubectl | namespace }} describe namespace {{ match.namespace }}"]
  - id: webhook-broken
    matches:
      - 'admission webhook "(?P<webhook>[^"]+)" denied the request: Internal error occurred'
      - 'failed calling webhook "(?P<webhook>[^"]+)"'
    example:
      - 'admission webhook "validator.example.com" denied the request: Internal error occurred: no route match found'
      - 'Internal error occurred: failed calling webhook "validate.example.com": failed to call webhook: no endpoints available for service "validator"'
    example_from: [report, source]
    cause: The admission webhook {{ match.webhook }} does not work. The manifest is not at fault.
    do: >-
      Get the pods behind that webhook running. If its product was removed, ask the cluster's owner to remove the
      webhook configuration too.
    commands: ["{{ agent.kubectl | namespace }} get validatingwebhookconfigurations,mutatingwebhookconfigurations"]
  - id: ingress-host-taken
    matches: 'host "(?P<host>[^"]*)" and path "(?P<path>[^"]*)" is already defined in ingress (?P<other>[\w./-]+)'
    example: >-
      admission webhook "validate.nginx.ingress.kubernetes.io" denied the request: host "shop.example.com" and path "/"
      is already defined in ingress shop/web-old
    example_from: source
    cause: >-
      The Ingress {{ match.other }} already serves this host and path. That also happens after a rename, because Helm
      creates the new Ingress before it deletes the old one.
    do: Use another host or path, or keep the old name. If you delete {{ match.other }}, its traffic stops until Fleet tries again.
  - id: quota-blocks-release
    matches: 'secrets "sh\.helm\.release\.[^"]+" is forbidden: exceeded quota: (?P<quota>[\w.-]+)'
    example: >-
      create: failed to create: secrets "sh.helm.release.v1.shop.v1" is forbidden: exceeded quota: team, requested:
      secrets=1, used: secrets=0, limited: secrets=0
    example_from: captured
    cause: Helm stores each revision in a Secret, and the ResourceQuota {{ match.quota }} allows no more Secrets.
    do: Raise that quota, and lower helm.maxHistory. Do not delete the Secret of the deployed revision, or Helm forgets the release.
    commands: &quotas ["{{ release_kubectl }} describe resourcequotas"]
  - id: quota-exceeded
    matches: '(?P<resource>[\w.]+) "(?P<name>[^"]+)" is forbidden: exceeded quota: (?P<quota>[\w.-]+)'
    unless: 'pods "[^"]+" is forbidden.*Replicas: |\[progressing'
    example: >-
      services "web" is forbidden: exceeded quota: team, requested: services=1, used: services=0, limited: services=0
    example_from: captured
    cause: The ResourceQuota {{ match.quota }} has no room for {{ match.name }}. Objects of other bundles in the namespace count too.
    do: Ask the namespace's owner to raise it, or ask for less. A renamed object needs room twice, because Helm deletes the old one last.
    commands: *quotas
  - id: limit-range
    matches: '"(?P<name>[^"]+)" is forbidden: \[?(?:(?:maximum|minimum) [\w-]+ usage per|[\w-]+ max limit to request ratio)'
    unless: &about-a-rollout '\[progressing'
    example: >-
      persistentvolumeclaims "data" is forbidden: maximum storage usage per PersistentVolumeClaim is 1Gi, but request is
      5Gi
    example_from: captured
    cause: A LimitRange of the namespace sets bounds for each object, and {{ match.name }} is outside them. Free quota does not help.
    do: Ask for an amount within the bounds, or ask the namespace's owner to change them.
    commands: ["{{ release_kubectl }} describe limitranges"]
  - id: pod-security
    matches: '"(?P<name>[^"]+)" is forbidden: violates PodSecurity "(?P<level>[^"]+)"'
    unless: *about-a-rollout
    example: 'pods "web" is forbidden: violates PodSecurity "restricted:latest": allowPrivilegeEscalation != false'
    example_from: captured
    cause: The bundle or a hook has the Pod {{ match.name }}, which does not meet the namespace's Pod Security level {{ match.level }}.
    do: Set the securityContext fields that the message lists. A lower level would apply to every pod of the namespace.
  - id: second-default-storage-class
    matches: 'denied the request: default storage class .* already exists'
    example: >-
      cannot patch "harvester-longhorn" with kind StorageClass: admission webhook "validator.harvesterhci.io" denied
      the request: default storage class fast already exists, please reset it first
    example_from: report
    cause: The chart makes its StorageClass the default, but another one has been made the default. Harvester allows only one.
    do: >-
      Turn the default off in the chart's values, or make the chart's class the default again. Claims that name no
      class get the default, so tell their owners before you change it.
    commands: ["{{ agent.kubectl | namespace }} get storageclasses"]
  - id: denied-by-policy
    matches: 'admission webhook "[^"]+" denied|ValidatingAdmissionPolicy .* denied|is forbidden: failed quota'
    unless: *about-a-rollout
    example: 'admission webhook "validate.kyverno.svc-fail" denied the request: require-labels: label app is required'
    example_from: source
    cause: A policy or a quota of the cluster rejects an object.
    do: Change the object to comply, or ask the policy's owner for an exception.
  - id: rbac-escalation
    matches: '"(?P<name>[^"]+)" is forbidden: user "(?P<user>[^"]+)" .*is attempting to grant RBAC permissions not currently held'
    example: >-
      roles.rbac.authorization.k8s.io "web" is forbidden: user "system:serviceaccount:cattle-fleet-system:team-deployer"
      (groups=["system:serviceaccounts"]) is attempting to grant RBAC permissions not currently held: {APIGroups:[""],
      Resources:["pods"], Verbs:["get"]}
    example_from: source
    cause: '{{ match.name }} grants rights that the deploying ServiceAccount does not have itself. The right to create roles is not enough.'
    do: >-
      Remove those rules from the bundle, or give {{ match.user }} exactly the rights that the message lists. Avoid
      the verbs escalate and bind, with which it could take any right.
  - id: namespace-labels-forbidden
    matches: 'service account is not allowed to (?P<verb>get|update) namespace "(?P<namespace>[^"]+)"'
    example: >-
      the deployment's service account is not allowed to update namespace "shop"; grant it 'update' on this namespace
      (scoped via resourceNames) or remove namespaceLabels/namespaceAnnotations
    example_from: source
    cause: Helm has installed the release. Only namespaceLabels and namespaceAnnotations fail, because the ServiceAccount may not set them.
    do: >-
      Remove those options, or allow it get and update on the namespace {{ match.namespace }} alone. With that right
      it can also lower the namespace's Pod Security level.
  - id: deployer-lacks-rights
    matches: 'User "system:serviceaccount:[\w-]+:(?P<name>[\w.-]+)" cannot (?P<verb>\w+) resource "(?P<resource>[^"]+)"'
    example: >-
      query: failed to query with labels: secrets is forbidden: User "system:serviceaccount:cattle-fleet-system:team-deployer"
      cannot list resource "secrets" in API group "" in the namespace "shop"
    example_from: source
    cause: The ServiceAccount {{ match.name }}, which deploys the bundle, may not {{ match.verb }} {{ match.resource }}.
    do: >-
      Give it that right on the downstream cluster, or remove the object from the bundle. Helm also needs every
      right to Secrets in the release's namespace.

  # Changes that an existing object does not allow.
  - id: selector-changed
    matches: '(?P<kind>Deployment|DaemonSet|ReplicaSet)\.apps "(?P<name>[^"]+)" is invalid: .*spec\.selector: Invalid value: .*field is immutable'
    example:
      - >-
        Deployment.apps "web" is invalid: spec.selector: Invalid value: {"matchLabels":{"app":"shop"}}: field is
        immutable
      - >-
        cannot patch "web" with kind Deployment: Deployment.apps "web" is invalid: spec.selector: Invalid value:
        {"matchLabels":{"app":"shop"}}: field is immutable
    example_from: [captured, captured]
    cause: >-
      The selector of the {{ match.kind }} {{ match.name }} has changed, and Kubernetes never allows that. A new
      nameOverride, commonLabels or a version in the labels can do it.
    do: >-
      Keep the old selector. If it must change, give the {{ match.kind }} a new name. Helm then deletes the old one
      with all its pods, perhaps before the new pods are ready.
  - id: job-changed
    matches: 'Job\.batch "(?P<name>[^"]+)" is invalid: .*spec\.template: Invalid value: .*field is immutable'
    example: 'Job.batch "migrate" is invalid: spec.template: Invalid value: {...}: field is immutable'
    example_from: captured
    cause: The Job {{ match.name }} still exists, and the pod template of a Job cannot change, not even its image.
    do: >-
      Put the version into the Job's name, or make it a Helm hook. The Job then runs again, so check that this is
      safe. A rename also deletes the old Job with its pods and logs.
  - id: statefulset-changed
    matches: 'StatefulSet\.apps "(?P<name>[^"]+)" is invalid: .*Forbidden: updates to statefulset spec'
    example: >-
      StatefulSet.apps "web" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas',
      'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and
      'minReadySeconds' are forbidden
    example_from: captured
    cause: The change touches volumeClaimTemplates, serviceName, podManagementPolicy or the selector of the StatefulSet {{ match.name }}.
    do: >-
      Revert it. For larger volumes, resize each PersistentVolumeClaim first. Then delete only the StatefulSet, with
      --cascade=orphan so that its pods and claims stay, and force a sync. Do not rename it: its pods would get new,
      empty volumes.
  - id: storage-cannot-shrink
    matches: '"(?P<name>[^"]+)" is invalid: spec\.resources\.requests\.storage: Forbidden: field can not be less than'
    example: >-
      PersistentVolumeClaim "data" is invalid: spec.resources.requests.storage: Forbidden: field can not be less than
      status.capacity
    example_from: captured
    cause: The bundle asks for less storage than the claim {{ match.name }} has. Somebody may have made it larger by hand.
    do: Put the claim's present size into Git. Do not delete or rename the claim, because that can delete its data.
    commands: &claims ["{{ release_kubectl }} get persistentvolumeclaims"]
  - id: storage-cannot-grow
    matches: '"(?P<name>[^"]+)" is forbidden: only dynamically provisioned pvc can be resized'
    example: >-
      persistentvolumeclaims "data" is forbidden: only dynamically provisioned pvc can be resized and the storageclass
      that provisions the pvc must support resize
    example_from: captured
    cause: The claim {{ match.name }} cannot grow, because it has no StorageClass that allows volume expansion.
    do: >-
      Put the old size back. If the storage driver can resize, ask for allowVolumeExpansion on the StorageClass.
      Otherwise add a second, larger claim and copy the data before you remove the first.
    commands: *claims
  - id: claim-changed
    matches: 'PersistentVolumeClaim "(?P<name>[^"]+)" is invalid: spec: Forbidden: (?:spec )?is immutable after creation'
    example: >-
      not installed: server-side apply failed for object shop/data /v1, Kind=PersistentVolumeClaim:
      PersistentVolumeClaim "data" is invalid: spec: Forbidden: spec is immutable after creation except
      resources.requests and volumeAttributesClassName for bound claims
    example_from: captured
    cause: The change touches the class, the access modes or the volume of the claim {{ match.name }}, or its size before it is bound.
    do: >-
      Put the claim's present settings into Git. To move the data, add a second claim and copy it. Do not rename the
      claim: Helm would delete the old one, and that can delete its data.
    commands: *claims
  - id: role-ref-changed
    matches: '"(?P<name>[^"]+)" is invalid: roleRef: .*cannot change roleRef'
    example: >-
      RoleBinding.rbac.authorization.k8s.io "web" is invalid: roleRef: Invalid value:
      {"APIGroup":"rbac.authorization.k8s.io","Kind":"Role","Name":"writer"}: cannot change roleRef
    example_from: captured
    cause: The binding {{ match.name }} now names another role, and a binding keeps its role for life.
    do: Give the binding a new name. Helm creates the new one and then deletes the old one, so its subjects lose the old role's rights.
  - id: stored-version-removed
    matches: '"(?P<crd>[^"]+)" is invalid: status\.storedVersions\[\d+\]: Invalid value: "(?P<version>[^"]+)"'
    example: >-
      CustomResourceDefinition.apiextensions.k8s.io "widgets.shop.example.com" is invalid: status.storedVersions[0]:
      Invalid value: "v1alpha1": missing from spec.versions
    example_from: captured
    cause: The new CRD {{ match.crd }} drops {{ match.version }}, but objects may still be stored in that version.
    do: >-
      Go back to a release that has both versions, and follow the product's steps to migrate its stored objects. Never
      delete the CRD: that deletes every object of its kind.
  - id: immutable-field
    matches: 'is immutable|Forbidden: (?:pod )?updates (?:to|may not)|may not change once set'
    example: 'ConfigMap "web" is invalid: data: Forbidden: field is immutable when `immutable` is set'
    example_from: captured
    cause: The change touches a field that cannot change on an existing object.
    do: >-
      Revert the change, or rename the object. Renaming deletes the old object, which is fine for a Job or a
      ConfigMap. You can also delete the object, but that stops it, and a PersistentVolumeClaim may lose its data.

  # Objects that the API server finds wrong.
  - id: namespace-missing
    matches: '(?:^|\* |failed to create resource: |Kind=\w+: |deploying bundle: |failed to create: )namespaces "(?P<namespace>[^"]+)" not found'
    unless: 'namespaces "cluster-[\w-]+-[0-9a-f]{12}"'
    example:
      - >-
        failed to create resource: server-side apply failed for object monitoring/web /v1, Kind=ConfigMap: namespaces
        "monitoring" not found
      - "1 error occurred:\n\t* namespaces \"monitoring\" not found"
    example_from: [captured, captured]
    cause: >-
      An object goes into the namespace {{ match.namespace }}, which this cluster does not have. Fleet creates at most
      the release's own namespace.
    do: >-
      Correct metadata.namespace, or create the namespace. If you add it to the bundle, removing the bundle later
      deletes the namespace with everything in it.
  - id: namespace-lacks-name-label
    fleet: <0.9.1
    matches: '^namespace (?P<namespace>[\w-]+) not found$'
    example: namespace shop not found
    example_from: source
    cause: >-
      To set namespaceLabels or namespaceAnnotations, the agent searches for the namespace by the label name. A
      namespace that Helm did not create does not have that label.
    do: >-
      Remove those two options, or give the namespace the label name={{ match.namespace }}. Before you add the label,
      list its other labels and annotations in those options, because Fleet removes the ones that are not listed.
    bug: https://github.com/rancher/fleet/pull/2204
    fixed_in: [0.9.1, 0.10.0]
  - id: namespace-name-invalid
    matches: '\bNamespace "(?P<name>[^"]+)" is invalid: metadata\.name'
    example: >-
      Namespace "Shop.Prod" is invalid: metadata.name: Invalid value: "Shop.Prod": a lowercase RFC 1123 label must
      consist of lower case alphanumeric characters
    example_from: captured
    cause: '{{ match.name }} cannot be the name of a namespace, which allows only 63 lower-case letters, digits and dashes.'
    do: Correct namespace or defaultNamespace in {{ shared.deployment_options_file }}, or targetNamespace in the GitRepo.
  - id: namespace-label-invalid
    matches: '(?:^|deploying bundle: )Namespace "(?P<name>[^"]+)" is invalid: \[?metadata\.(?:labels|annotations)'
    example: >-
      Namespace "shop" is invalid: metadata.labels: Invalid value: "web shop": a valid label must be an empty string
    example_from: captured
    cause: Helm has installed the release, but Fleet cannot put namespaceLabels or namespaceAnnotations on {{ match.name }}.
    do: Correct that entry in {{ shared.deployment_options_file }}. Text with spaces or slashes belongs in an annotation.
  - id: name-invalid
    matches: '(?P<kind>[\w.]+) "(?P<name>[^"]+)" is invalid: \[?metadata\.name: Invalid value'
    example: >-
      ConfigMap "Web_Settings" is invalid: metadata.name: Invalid value: "Web_Settings": a lowercase RFC 1123 subdomain
      must consist of lower case alphanumeric characters
    example_from: captured
    cause: The name {{ match.name }} is too long, or has a form that a {{ match.kind }} does not allow.
    do: >-
      Use a short name of lower-case letters, digits and dashes. If a chart builds it from the release's name, set the
      chart's fullnameOverride. That renames its other objects too, so Helm deletes the old ones, also claims.
  - id: label-invalid
    matches: 'is invalid: .*?(?:metadata|template)\.labels: Invalid value: "(?P<value>[^"]*)": (?:a valid label|must be no more|name part|prefix part)'
    example: >-
      ConfigMap "web" is invalid: metadata.labels: Invalid value: "1.0+build": a valid label must be an empty string
    example_from: captured
    cause: '{{ match.value }} cannot be in a label. Versions with a plus sign, image digests and long names often break that rule.'
    do: Keep it to 63 letters, digits, dashes, dots and underscores, or move it to an annotation.
  - id: annotations-too-large
    matches: 'metadata\.annotations: Too long'
    unless: '(?:Bundle|BundleDeployment|Content)\.fleet\.cattle\.io'
    example: 'ConfigMap "web" is invalid: metadata.annotations: Too long: may not be more than 262144 bytes'
    example_from: captured
    cause: The annotations of one object are over 256 KiB together. An exported object often holds a copy of itself in one.
    do: Remove kubectl.kubernetes.io/last-applied-configuration from the manifest, and move other long text to a ConfigMap.
  - id: release-too-large
    matches: 'Secret "sh\.helm\.release\.[^"]+" is invalid: data: Too long'
    example: >-
      create: failed to create: Secret "sh.helm.release.v1.shop-web.v1" is invalid: data: Too long: must have at most
      1048576 bytes
    example_from: source
    cause: Helm stores the chart and its manifests in one Secret, and they are over 1 MiB when compressed.
    do: >-
      List files that the chart does not need in .fleetignore. If you move CRDs to a bundle of their own, first deploy
      them with the annotation helm.sh/resource-policy: keep, or Helm may delete them with all their objects.
  - id: node-port-taken
    matches: 'nodePort: Invalid value: (?P<port>\d+): provided port is already allocated'
    example: 'Service "web" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated'
    example_from: captured
    cause: Another Service has the node port {{ match.port }}. It can be in any namespace, or be this Service under its old name.
    do: Choose a free port, or leave nodePort out. Deleting the other Service stops its traffic.
    commands: &services ["{{ agent.kubectl | namespace }} get services --all-namespaces"]
  - id: cluster-ip-taken
    matches: 'failed to allocate IP (?P<address>\S+): provided IP is already allocated'
    example: >-
      Service "web" is invalid: spec.clusterIPs: Invalid value: ["10.0.0.44"]: failed to allocate IP 10.0.0.44: provided
      IP is already allocated
    example_from: captured
    cause: The manifest fixes clusterIP to {{ match.address }}, which another Service has. It was probably exported from a cluster.
    do: Remove clusterIP and clusterIPs from the manifest, so that each cluster picks a free address.
    commands: *services
  - id: outside-cluster-range
    matches: 'provided (?:port|IP(?: \(\S+\))?) is not in the valid range|provided network does not match the current range'
    example: >-
      Service "web" is invalid: spec.ports[0].nodePort: Invalid value: 8080: provided port is not in the valid range.
      The range of valid ports is 30000-32767
    example_from: captured
    cause: A Service has a fixed nodePort or clusterIP outside the range that this cluster gives to Services.
    do: Leave that field out, or set it for each cluster. The port that clients in the cluster use belongs under port.
  - id: needs-quotes
    matches:
      - '(?P<field>\.\S+): expected string, got &value\.valueUnstructured\{Value:(?:[\d.e+-]+|true|false)\}'
      - 'cannot unmarshal (?:number|bool) into Go struct field \w*(?P<field>\.\S+) of type string'
    example:
      - >-
        failed to create typed patch object (shop/web; apps/v1, Kind=Deployment):
        .spec.template.spec.containers[name="web"].env[name="PORT"].value: expected string, got
        &value.valueUnstructured{Value:8080}
      - "1 error occurred:\n\t* Deployment in version \"v1\" cannot be handled as a Deployment: json: cannot unmarshal number into Go struct field EnvVar.spec.template.spec.containers.env.value of type string"
    example_from: [captured, captured]
    cause: '{{ match.field }} must be text, but YAML reads its value as a number or a boolean.'
    do: Put quotes around the value. In a chart, pass it through the function quote, because quotes in the values are lost.
  - id: field-wrong-type
    matches:
      - 'typed patch object .*?(?P<field>\.\S+): expected (?:numeric|boolean|list|map|string)'
      - 'cannot be handled as a \w+: json: cannot unmarshal \w+ into Go struct field \w*(?P<field>\.\S+) of type'
    example:
      - >-
        failed to create typed patch object (shop/web; apps/v1, Kind=Deployment): .spec.replicas: expected numeric (int
        or float), got string
      - "1 error occurred:\n\t* Deployment in version \"v1\" cannot be handled as a Deployment: json: cannot unmarshal string into Go struct field DeploymentSpec.spec.replicas of type int32"
    example_from: [captured, captured]
    cause: '{{ match.field }} has the wrong type. A number may have quotes, or a list may have lost its dashes.'
    do: Compare the rendered manifest with what `kubectl explain` says about that field.
  - id: entry-twice
    matches: '(?P<field>\.\S+): duplicate entries for key (?P<key>\[[^\]]+\])'
    example: >-
      failed to create typed patch object (shop/web; apps/v1, Kind=Deployment):
      .spec.template.spec.containers[name="web"].env: duplicate entries for key [name="A"]
    example_from: captured
    cause: '{{ match.field }} has {{ match.key }} twice. From Fleet 0.15, Helm applies on the server, which refuses that.'
    do: Keep one entry. For a variable, the last one counted before. Often the values add one that the chart sets already.
  - id: field-unknown
    matches: ['(?P<field>\.\S+): field not declared in schema', '(?:ValidationError\S+|strict decoding error:) unknown field "(?P<field>[^"]+)"']
    example:
      - >-
        failed to create typed patch object (shop/web; apps/v1, Kind=Deployment): .spec.replica: field not declared in
        schema
      - >-
        error validating data: ValidationError(Deployment.spec): unknown field "replica" in
        io.k8s.api.apps.v1.DeploymentSpec
    example_from: [captured, source]
    cause: >-
      This cluster does not know the field {{ match.field }}. It is misspelt, wrongly indented, or newer than the CRD.
      Older versions of Fleet may have ignored it.
    do: Correct or remove it. If it is new, update the CRD first. Helm never updates the CRDs in a chart's crds/ folder.
  - id: secret-not-base64
    matches: '(?:Kind=Secret|handled as a Secret): .*illegal base64 data'
    example:
      - >-
        failed to convert new object (shop/web; /v1, Kind=Secret) to proper version: unable to convert unstructured
        object to /v1, Kind=Secret: error decoding from json: illegal base64 data at input byte 4
      - "1 error occurred:\n\t* Secret in version \"v1\" cannot be handled as a Secret: illegal base64 data at input byte 4"
    example_from: [captured, captured]
    cause: A Secret of the bundle has plain text under data, where every value must be encoded with base64.
    do: Use stringData, or b64enc in a chart. Neither hides the value from those who can read the repository.
  - id: quantity-invalid
    matches: 'quantities must match the regular expression|unable to parse quantity.s suffix'
    example: >-
      failed to convert new object (shop/web; apps/v1, Kind=Deployment) to proper version: unable to convert
      unstructured object to apps/v1, Kind=Deployment: quantities must match the regular expression
      '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'
    example_from: captured
    cause: An amount of CPU, memory or storage is empty, or has a unit that Kubernetes does not know, such as MB or GB.
    do: Write memory and storage as 512Mi or 2Gi, and CPU as 500m or 2.
  - id: request-above-limit
    matches: 'resources\.requests\S*: Invalid value: "(?P<amount>[^"]+)": must be less than or equal to (?P<resource>\S+) limit'
    unless: *about-a-rollout
    example: >-
      Deployment.apps "web" is invalid: spec.template.spec.containers[0].resources.requests: Invalid value: "1Gi": must
      be less than or equal to memory limit of 128Mi
    example_from: captured
    cause: A container requests {{ match.amount }} of {{ match.resource }}, more than its limit. That limit may be a default of the chart.
    do: Set the request and the limit together, with the limit at least as high as the request.
  - id: selector-mismatch
    matches: '`selector` does not match template `labels`'
    example: >-
      Deployment.apps "web" is invalid: spec.template.metadata.labels: Invalid value: {"app":"web"}: `selector` does not
      match template `labels`
    example_from: captured
    cause: A workload would not find its own pods, because its pod template lacks a label of its selector.
    do: Add every label of spec.selector to spec.template.metadata.labels. The selector of an existing workload cannot change.
  - id: volume-undefined
    matches: 'volumeMounts\[\d+\]\.name: Not found: "(?P<name>[^"]+)"'
    unless: [*about-a-rollout, 'volumes\[\d+\]']
    example: >-
      Deployment.apps "web" is invalid: spec.template.spec.containers[0].volumeMounts[0].name: Not found: "config"
    example_from: captured
    cause: A container mounts {{ match.name }}, but its pod has no volume of that name. Nothing is missing on the cluster.
    do: Add it under volumes, or correct the name. In a chart, extra mounts and extra volumes are usually two separate values.
  - id: field-required
    matches: '"(?P<name>[^"]+)" is invalid: \[?(?P<field>spec[\w.\[\]]*): Required value'
    unless: [*about-a-rollout, '\.fleet\.cattle\.io "']
    example: 'Deployment.apps "web" is invalid: spec.template.spec.containers[0].image: Required value'
    example_from: captured
    cause: '{{ match.name }} needs {{ match.field }}, which is missing or empty. A chart renders a value that is not set as nothing.'
    do: Set the field or its value, and check its indentation in the rendered manifest.
  - id: field-rejected
    matches: 'error validating data|unknown field|failed to create typed patch|cannot be handled as a|" is invalid: '
    example: 'Service "web" is invalid: spec.type: Unsupported value: "Loadbalancer"'
    example_from: source
    cause: The cluster does not accept a field of an object.
    do: Correct the field that the message names. If it is new, the CRD on this cluster may be too old for it.

  # Waiting, after the cluster has accepted every object.
  - id: rolled-back
    matches: 'has been (?P<undone>rolled back|uninstalled) due to (?:atomic|rollback-on-failure) being set'
    example:
      - |-
        release shop failed, and has been uninstalled due to rollback-on-failure being set: resource Deployment/shop/web not ready. status: InProgress, message: Available: 0/1
        context deadline exceeded
      - 'release shop-web failed, and has been rolled back due to atomic being set: context deadline exceeded'
    example_from: [captured, source]
    cause: The release failed or was not ready in time, and helm.atomic then had it {{ match.undone }}. So the failing pods are gone.
    do: >-
      Read the namespace's events for the reason. Each new attempt replaces the pods again, so revert the commit if
      that hurts. Raise helm.timeoutSeconds only if the pods were just slow.
    commands: &warnings ["{{ release_kubectl }} get events --field-selector type=Warning"]
  - id: wait-timed-out
    matches:
      - 'resource (?P<object>\w+/[\w-]*/[\w.:-]+) not ready\. status: '
      - 'resource not ready, name: (?P<object>[^,]+), kind: '
    example: |-
      resource Deployment/shop/web not ready. status: InProgress, message: Available: 0/1
      context deadline exceeded
    example_from: captured
    cause: The cluster accepted the manifests, but {{ match.object }} did not become ready while Helm waited for it.
    do: &look-at-pods >-
      Find out why the workload is not ready. Raise helm.timeoutSeconds only if it is just slow. Without that option
      and helm.atomic, Helm does not wait, and Fleet names the resource that is not ready.
    commands: *warnings
  - id: wait-ran-out
    when: [{expr: ran_out_of_time}]
    cause: The bundle sets helm.timeoutSeconds, and Helm gave up waiting. Most likely a workload did not become ready.
    do: *look-at-pods
    commands: *warnings

probes:
  retry:
    first:
      - if: the error is in the condition Installed
        when: [{expr: shared.deployment_applied}]
        text: No. The agent counts this attempt as applied, and waits for a change of the bundle or a forced sync.
      - text: Yes, but it waits longer after each failure.
  absent_secret: {value: 'shared.deployment_error | capture(''^Secret "([^"]+)" not found$'')'}
  absent_source: {value: 'shared.deployment_error | capture(''(?i)(?:secret|configmap)s? "([^"]+)" not found$'')', placeholder: NAME}
  values_from: {value: 'target.spec.options.helm.valuesFrom | default([])'}
  values_sources: {value: '(values_from | field("secretKeyRef")) + (values_from | field("configMapKeyRef"))'}
  chart_login: {value: target.spec.helmChartOptions.helmOpSecretName or target.spec.helmChartOptions.helmAppSecretName}
  lacks_chart_login: {holds: [{field: spec.helmChartOptions, is: set}, {expr: chart_login}, {expr: absent_secret == chart_login}]}
  # Helm 3 does not say what it waited for.
  ran_out_of_time:
    holds:
      - {field: spec.options.helm.timeoutSeconds, is: set}
      - field: .
        of: shared.deployment_error
        matches: '^(not installed: )?(context deadline exceeded|timed out waiting for the condition|client rate limiter Wait .*deadline.*)$'
  release_namespace:
    value: target.spec.options.namespace or target.spec.options.defaultNamespace or "default"
    placeholder: NAMESPACE
  release_kubectl:
    value: agent.kubectl | namespace(match.namespace or release_namespace)
    placeholder: kubectl --context DOWNSTREAM -n NAMESPACE
  # The agent waits longer after each failure, so a bundle that has brought it since then still counts.
  arriving:
    value: shared.deployment_neighbours
    where:
      - {not: {condition: [Deployed, Installed], status: false}}
      - any:
          - {field: status.appliedDeploymentID, differs_from: item.spec.deploymentID}
          - all:
              - any: [{field: status.ready, is: unset}, {condition: Ready, status: true, after: shared.deployment_condition.lastUpdateTime}]
              - some: item.status.resources
                where:
                  - any:
                      - {field: kind, in: [CustomResourceDefinition, ValidatingWebhookConfiguration, MutatingWebhookConfiguration]}
                      - expr: ('"' ~ item.name ~ '"') in shared.deployment_error
  dying_namespace: {get: namespaces, side: downstream, name: "{{ match.namespace }}"}
  holding: {value: dying_namespace.status.conditions, where: [{field: status, equals: "True"}]}
  hook_log:
    logs: job-name={{ match.job }}
    side: downstream
    namespace: "{{ match.namespace or release_namespace }}"
    since: 1d
  seen_downstream:
    first:
      - when: [{field: id, of: cause, equals: namespace-terminating}, {some: holding, if_unknown: false}]
        text: 'The namespace waits for this: {{ holding | field("message") | join(". ") | excerpt(500) }}'
      - when: [{field: id, of: cause, equals: namespace-terminating}, {expr: holding is not seen}]
        text: Could not check what holds the namespace. A --downstream-context for this cluster shows it.
      - when: [{expr: match.job}, {some: hook_log, if_unknown: false}]
        text: 'The log of the Job ends with: {{ hook_log[-3:] | field("text") | map("excerpt", 160) | join(" / ") }}'
    placeholder: What holds a namespace that is being deleted, or the end of a hook's log.

detect:
  where:
    - any:
        - all:
            - {condition: [Deployed, Installed], status: false, matches_cases_of: manifest-rejected}
            - any: [&refused {condition: Deployed, status: false, matches_cases_of: manifest-rejected}, {expr: shared.deployment_applied}]
        - all: [{condition: [Deployed, Installed], status: false}, {expr: ran_out_of_time}]
    # Another bundle may be about to bring what is missing. In the first seconds, Fleet may not have created it yet.
    - not:
        all:
          - {condition: Deployed, status: false, newer_than: 2m}
          - field: id
            of: cause
            in:
              - api-removed
              - crd-missing
              - crd-chart-missing
              - chart-login-not-copied
              - values-source-missing
              - namespace-missing
              - namespace-must-exist
              - api-name-unreachable
              - webhook-broken
          - any:
              - {condition: Deployed, status: false, newer_than: 30s}
              - {some: arriving, if_unknown: true}
              # A webhook's pod may only be restarting.
              - all: [{field: id, of: cause, equals: webhook-broken}, {condition: Deployed, status: false, newer_than: 1m}]
  if_named: [*refused]
  evidence:
    - "{{ shared.deployment_name }} was rejected: {{ shared.deployment_error | excerpt }}"
    - "{{ seen_downstream }}"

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
        - answer: The targets of the GitRepo match no such cluster
          why: Then there would be no BundleDeployment to report it.
        - answer: The agent has no permission to create that kind
          why: That message says "forbidden".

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
      answer: Force a sync of the bundle's GitRepo
      why: Fleet recorded the failed attempt as applied, so nothing else starts a new one.
      wrong:
        - answer: Wait for the agent's next attempt
          why: The agent does not retry validation errors.
        - answer: Wait for the GitRepo's next poll
          why: A poll that finds the same commit changes nothing.
        - answer: Set helm.force in the bundle's fleet.yaml
          why: That replaces objects instead of patching them. This error does not need that risk.
