format: 1
id: helm-ownership-conflict
title: Helm rejects an object that it does not own
summary: |
  An object of the bundle is on the cluster already, and belongs to another Helm release or to none. Helm installs nothing. This happens after a path or GitRepo is renamed, which renames the release. It also happens when the objects were first created by hand.
versions: All.
cure: Set helm.releaseName before you rename a path or a GitRepo, and keep each object in one bundle.
sources:
  - https://github.com/rancher/fleet/issues/502
  - https://github.com/rancher/fleet/issues/1812
  - https://github.com/rancher/fleet/issues/2169
look_alikes:
  - {sign: 'The bundle was installed, and an object "is not owned by us".', runbook: bundle-modified-drift}
  - {sign: The release's name is still in use., runbook: helm-release-pending}
target: bundledeployments.fleet.cattle.io
stage: applied
causes: [dependency-blocked, rollout-stalled, manifest-rejected, bundle-modified-drift]
after: [cluster-offline]

message: shared.deployment_error
cases:
  - id: in-two-bundles
    matches: &refused cannot be imported into the current release|invalid ownership metadata
    when: [{expr: owner}, {some: rivals}]
    example: &other-release >-
      ConfigMap "web" in namespace "shop" exists and cannot be imported into the current release: invalid ownership
      metadata; annotation validation error: key "meta.helm.sh/release-name" must equal "shop-web": current value is "web"
    example_from: source
    cause: Two bundles contain the same object.
    do: Remove the object from this bundle. Removing it from the other bundle would delete it.
  - id: other-release
    matches: *refused
    and_matches: 'release-name(space)?" must equal "[^"]*": current value is "[^"]'
    example: *other-release
    example_from: source
    cause: The object belongs to another Helm release, often an earlier name of this one.
    do: Decide which release should own the object. Do not uninstall the other release.
  - id: no-release
    matches: *refused
    example: >-
      Unable to continue with install: ConfigMap "web" in namespace "shop" exists and cannot be imported into the
      current release: invalid ownership metadata; label validation error: missing key "app.kubernetes.io/managed-by"
    example_from: captured
    cause: The object was created by hand or by another tool.
    do: >-
      Remove it from the bundle, or set helm.takeOwnership. That setting lets Fleet overwrite, and later delete,
      every object of the bundle on all of its clusters.

probes:
  disputed:
    value: >-
      error | capture('(?P<kind>\\w+) "(?P<name>[^"]+)" in namespace "(?P<namespace>[^"]*)" exists')
  error: {value: shared.deployment_error}
  disputed_name:
    first:
      - {when: [{expr: disputed.namespace}], text: "{{ disputed.kind }} {{ disputed.namespace }}/{{ disputed.name }}"}
      - {when: [{expr: disputed}], text: "{{ disputed.kind }} {{ disputed.name }}"}
      - {text: An object}
    placeholder: OBJECT
  # Helm names only those of the two annotations that differ.
  other_name:
    value: >-
      error | capture('release-name" must equal "[^"]*": current value is "([^"]+)"')
  other_namespace:
    value: >-
      error | capture('release-namespace" must equal "[^"]*": current value is "([^"]+)"')
    placeholder: OTHER_NAMESPACE
  own_name: {call: helm_release_name, with: {deployment: target}, placeholder: RELEASE}
  own_namespace: {value: target.spec.options.namespace or target.spec.options.defaultNamespace or "default", placeholder: RELEASE_NAMESPACE}
  owner_name: {value: other_name or own_name, placeholder: OTHER_RELEASE}
  owner_namespace: {value: other_namespace or own_namespace, placeholder: OTHER_NAMESPACE}
  # The agent uninstalls a bundle's release once the bundle names another. Going back to
  # the release that it has is safe.
  has_release:
    holds:
      - any:
          - all: [{field: status.release, is: set}, {expr: (target.status.release | split(":") | first) != owner}]
          - {field: ., of: shared.deployment_error, matches: '(?i)unable to continue with update'}
  owner: {value: 'owner_namespace ~ "/" ~ owner_name if other_name or other_namespace else ""', placeholder: OTHER_RELEASE}
  rivals:
    value: shared.deployment_neighbours
    where:
      - {field: metadata.name, differs_from: target.metadata.name}
      - expr: (item.status.release | split(":") | first) == owner
  namespace_key: {value: '"namespace" if target.spec.options.namespace else "defaultNamespace"'}

detect:
  where:
    - {condition: [Deployed, Installed], status: false, explained_by: helm-ownership-conflict}
    - any: [{condition: Deployed, status: false, explained_by: helm-ownership-conflict}, {expr: shared.deployment_applied}]
  evidence: >-
    Helm will not install {{ shared.deployment_name }}. {{ disputed_name }} exists and belongs to
    {{ "the release " ~ owner if owner else "no Helm release" }}.

steps:
  - id: check-release
    title: Does a release own the object?
    probe:
      that: [{expr: owner}]
      present: {say: "Yes, {{ owner }} does."}
      absent: {say: No. It was created by hand or by another tool., goto: adopt-object}
    teach: |
      Helm marks each object with the name and the namespace of its release, and does not change an object that is marked for another release. Fleet names a release after the GitRepo and the path.

  - id: check-rival
    title: Is that release another bundle?
    probe:
      that: [{some: rivals}]
      present: {say: "Yes, {{ rivals | listing }}. Two bundles contain the same object.", goto: remove-duplicate}
      absent: {say: "No bundle on this cluster has that release. It is an earlier name of this one, or was installed with Helm."}
      unknown: {say: Could not check the other bundles of this cluster. Check them before you adopt anything., end: could-not-tell}
    quiz:
      question: The object belongs to the release of another bundle that is still deployed. What do you do?
      answer: Keep the object in only one of the two bundles
      why: An object can have one owner.
      wrong:
        - answer: Set helm.takeOwnership in the bundle that fails
          why: The other bundle then turns Modified, and removing either one deletes the object.
        - answer: Make the failing bundle depend on the other one
          why: dependsOn only sets an order. The other release still owns the object.
        - answer: Change the object's release annotations by hand
          why: The other bundle still contains the object, so the conflict only moves there.

  - id: move-object
    title: Decide which release owns the object
    if: the bundle has a release already
    when: [{expr: has_release}]
    manual:
      do: |
        This bundle has a release already, so do not change its releaseName or namespace. The agent would uninstall that release within half an hour, with its PersistentVolumeClaims.
        The safe way is to remove {{ disputed_name }} from the bundle. If the bundle should own it, the command moves that one object to the bundle's release, and Fleet overwrites it at the next sync. The release {{ owner }} still lists it: uninstalling that release, or upgrading it without the object, deletes the object.
      also:
        - when: [{expr: disputed}]
          if: the message names the object
          commands:
            - >-
              {{ agent.kubectl | namespace(disputed.namespace) }} annotate {{ disputed.kind | lower }} {{ disputed.name }}
              --overwrite {{ "meta.helm.sh/release-name=" ~ own_name }} {{ "meta.helm.sh/release-namespace=" ~ own_namespace }}
    verify: &installed
      within: 5m
      stages:
        - {see: Helm has installed the bundle, that: [{expr: shared.deployment_installed}]}
    otherwise: force-sync
    then: end

  - id: adopt-release
    title: Take over the release
    if: the bundle has no release yet
    when: [{not: {expr: has_release}}]
    manual:
      do: |
        Check that {{ owner }} is the same application. If it is, put this into {{ shared.deployment_options_file }}. Fleet then upgrades that release, which deletes each of its objects that is not in the bundle. If it is another application, remove {{ disputed_name }} from the bundle instead.
        {%- if other_namespace %} Objects that name no namespace will go to {{ other_namespace }}.{% endif %} The change applies to every cluster of the bundle. On one where the bundle is installed already, the agent uninstalls that release with its PersistentVolumeClaims. So unless all clusters have this error, put it under a targetCustomization for this cluster alone.
      commands:
        - helm --kube-context {{ shared.agent_context }} -n {{ owner_namespace }} history {{ owner_name }}
      snippet: |
        {% if other_namespace %}{{ namespace_key }}: {{ other_namespace | to_yaml }}
        {% endif %}helm:
          releaseName: {{ owner_name | to_yaml }}
    verify: *installed
    otherwise: force-sync
    then: end
    quiz:
      question: A folder was renamed in Git, and the old release is still on the cluster. How do you fix this without downtime?
      answer: Set helm.releaseName to the name of the old release
      why: Fleet then upgrades the release that owns the objects.
      wrong:
        - answer: Uninstall the old release, so that the new one fits
          why: That deletes the running workload, and perhaps its volumes.
        - answer: List the objects of the release in diff.comparePatches
          why: That only hides drift after an install. This install never happened.

  - id: adopt-object
    title: Adopt the object
    manual:
      do: |
        If Fleet should manage {{ disputed_name }}, put this into {{ shared.deployment_options_file }}. It applies to every object of the bundle, on all of its clusters: Fleet overwrites them with what Git says, and deletes them when the bundle is deleted. If Fleet should not manage the object, remove it from the bundle.
      snippet: |
        helm:
          takeOwnership: true
    verify: *installed
    otherwise: force-sync
    then: end

  - id: remove-duplicate
    title: Keep the object in one bundle
    manual:
      do: |
        Remove {{ disputed_name }} from {{ target.metadata.name }} in Git, and keep it in {{ rivals | listing }}. Do not set takeOwnership: the two bundles would take it from each other.
    verify: *installed
    otherwise: force-sync
    then: end

  - id: force-sync
    use: force-sync
    if: the bundle comes from a GitRepo
    when: [{expr: gitrepo}]
    explain: |
      The agent does not retry this error. If you changed the cluster and not Git, it needs a sync.
    verify: *installed
