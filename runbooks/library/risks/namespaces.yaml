format: 1

probes:
  label_names:
    value: >-
      (target | field("spec.namespaceLabels")) + (target | field("spec.targets[].namespaceLabels"))
  ignored:
    value: label_names | select | map("keys") | map("join", " ") | join(" ") | split(" ") | unique | list
    where: [{field: ., matches: '^pod-security\.kubernetes\.io/'}]

risks:
  - id: pod-security-labels-ignored
    title: Pod security labels in namespaceLabels are ignored
    fleet: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]
    target: bundles.fleet.cattle.io
    where:
      - any: [{field: spec.namespaceLabels, is: set}, {field: "spec.targets[].namespaceLabels", is: set}]
      - some: ignored
    effect: >-
      The agent will skip these labels and report no error. A namespace keeps the ones that it has, but later changes
      do not reach it. A new namespace, as on a new cluster, gets none. Its pods may then be refused, or run with fewer
      limits than you meant.
    evidence: "{{ target | path }} sets {{ ignored | listing(3) }} in namespaceLabels."
    do: >-
      In one commit, add a Namespace manifest with all of the labels to the bundle, and remove namespaceLabels from
      fleet.yaml. Give the Namespace the annotation below, or removing the bundle deletes the namespace and all that is
      in it. Set helm.takeOwnership to true, because the namespace exists already. Only one bundle may hold that
      manifest. If the chart comes from a Helm repository, put the manifest in a bundle of its own.
    snippet: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: NAMESPACE
        annotations:
          helm.sh/resource-policy: keep
        labels:
          pod-security.kubernetes.io/enforce: LEVEL

  - id: namespace-changed-as-service-account
    title: A bundle's own ServiceAccount must set its namespace's labels and annotations
    fleet: ">=0.16.1"
    target: bundledeployments.fleet.cattle.io
    where:
      - {field: spec.options.serviceAccount, is: set}
      - any: [{field: spec.options.namespaceLabels, is: set}, {field: spec.options.namespaceAnnotations, is: set}]
    evidence: >-
      {{ shared.deployment_name }} is deployed as {{ target.spec.options.serviceAccount }}, and has namespaceLabels or
      namespaceAnnotations.
    effect: >-
      Until now the agent sets them with its own rights. After the upgrade it uses the bundle's ServiceAccount. If that
      may not get the namespace, or may not update it when they differ, the bundle is not Ready. Its workloads keep
      running.
    do: >-
      On the downstream cluster, allow that ServiceAccount get and update on this one namespace, or remove both options.
      With update it can also lower the namespace's Pod Security level. This check does not read its Roles, so there is
      nothing to do if it has those rights already.
    sources: ["https://github.com/rancher/fleet/pull/5415"]

  - id: namespaces-not-created
    title: A Policy that requires a ServiceAccount stops Fleet from creating namespaces
    fleet: ">=0.16.1"
    requires: {fleet: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]}
    target: policies.fleet.cattle.io
    where: [{field: requireServiceAccount, equals: true}]
    evidence: "{{ target | path }} has requireServiceAccount."
    effect: >-
      Fleet no longer creates the namespace of a bundle in this workspace. A first deployment then fails where that
      namespace is missing, as on a new cluster. What is deployed keeps running.
    do: >-
      Create those namespaces in another way. Or set allowNamespaceCreation to true in the Policy right after the
      upgrade, because older releases drop that field.
    sources: ["https://github.com/rancher/fleet/pull/5415"]
