# Fleet 0.15 moves from Helm 3 to Helm 4. A release that Helm 3 installed keeps client-side apply, so drift in it
# leads to no field conflict.
format: 1

probes:
  json_templates:
    value: target.spec.resources
    where:
      - {field: name, matches: '(^|/)templates/(.*/)?[^_/][^/]*\.(ya?ml|json)$'}
      - field: content
        matches:
          - '(\A|(\A|\n)---)\s*\{\s*"(apiVersion|kind)"'
          - '(\A|(\A|\n)---)\s*\{\{[^}\n=]*\bto(Pretty|Raw)?Json\b[^}\n|]*\}\}'
  unready_custom_resources:
    value: target.status.nonReadyStatus
    where: [{field: apiVersion, matches: '\..*/'}, {not: {field: apiVersion, matches: '\.k8s\.io/'}}]

risks:
  - id: json-manifest-rejected
    title: A chart that renders a manifest as JSON cannot be deployed
    fleet: ">=0.15.0,<0.15.3"
    target: bundles.fleet.cattle.io
    where: [{some: json_templates}]
    evidence: "{{ target | path }} renders JSON in {{ json_templates | field('name') | listing }}."
    effect: >-
      Helm 4 rewrites such a manifest in a form that the agent cannot read. The next deployment fails with "invalid
      character". What is deployed keeps running.
    do: Choose a release that has the fix, or make these templates render YAML, for example with toYaml.
    bug: https://github.com/rancher/fleet/pull/5180
    fixed_in: [0.15.3, 0.16.0]

  - id: helm-waits-for-custom-resources
    title: Helm starts to wait for a custom resource that is not ready
    fleet: ">=0.15.0"
    target: bundledeployments.fleet.cattle.io
    where: [{field: spec.options.helm.timeoutSeconds, above: 0}, {some: unready_custom_resources}]
    evidence: >-
      {{ shared.deployment_name }} has helm.timeoutSeconds, and its {{ unready_custom_resources[0].kind }}
      {{ unready_custom_resources[0].name }} is not ready.
    effect: >-
      With helm.timeoutSeconds, Helm 3 waits only for Kubernetes' own kinds. Helm 4 also waits for custom resources. If
      one still reports that it is not ready, the next deployment fails when the time is up. With helm.atomic, it is
      also rolled back.
    do: Find out why the resource is not ready. If that is normal for it, remove helm.timeoutSeconds from the bundle.
    sources: ["https://github.com/rancher/fleet/pull/4326"]
