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
