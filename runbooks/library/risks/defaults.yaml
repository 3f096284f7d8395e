# What a release starts to do differently, although nobody has changed a setting.
format: 1

probes:
  server: {value: target.spec.repo | host}
  server_entry: {value: 'server | capture("^(.+?)(?::22)?$") | replace(":", "]:") | regex_escape'}
  known_hosts: {get: configmaps, namespace: "{{ fleet.namespace }}", name: known-hosts}
  listed_hosts: {value: 'known_hosts.data.known_hosts | default("")'}
  release_namespace:
    value: target.spec.options.namespace or target.spec.options.defaultNamespace or "default"
  values_sources: {value: 'target | field("spec.options.helm.valuesFrom[]")'}
  foreign_sources:
    value: values_sources | field("secretKeyRef") + values_sources | field("configMapKeyRef")
    where: [{field: namespace, is: set, differs_from: release_namespace}]
  values_files:
    value: target | field("spec.helm.valuesFiles[]") + target | field("spec.targets[].helm.valuesFiles[]")
  namesakes:
    value: values_files
    where: [{field: ., matches: '[^.]/values\.yaml$'}]
  has_chart_with_defaults:
    holds:
      - {field: spec.helm.repo, is: unset}
      - {field: "spec.resources[].name", equals: Chart.yaml}
      - {field: "spec.resources[].name", equals: values.yaml}

risks:
  - id: host-key-unknown
    title: Fleet starts to check the SSH host key of a Git server that it does not know
    fleet: ">=0.13.0"
    target: gitrepos.fleet.cattle.io
    where:
      - {field: spec.repo, matches: ['^ssh://', '^[\w.-]+@[\w.-]+:']}
      # The chart brings the keys of these servers.
      - not:
          field: .
          of: server
          matches: '^(github\.com|gitlab\.com|bitbucket\.org|ssh\.dev\.azure\.com|vs-ssh\.visualstudio\.com)(:22)?$'
      - some: shared.git_secret
      - {not: {field: "keys[]", of: shared.git_secret, equals: known_hosts}}
      - expr: listed_hosts is not matching("(?m)(^|,)\\[?" ~ server_entry ~ "[ ,]")
      - expr: 'shared.chart_values is not matching("(?m)^insecureSkipHostKeyChecks: true")'
    evidence: >-
      {{ target | path }} uses {{ server }}, and its Secret {{ shared.git_secret.metadata.name }} has no known_hosts.
    effect: >-
      Until now Fleet accepts any key from such a server. From 0.13 it refuses to connect, so new commits are not
      deployed. What is deployed keeps running.
    do: >-
      Get the host key from the server's owner, and add it to the GitRepo's Secret under the key known_hosts. The Fleet
      that runs now uses it too, so check that the GitRepo still syncs.
    sources: ["https://github.com/rancher/fleet/pull/3523"]

  - id: image-scans-disabled
    title: Image scans are turned off
    fleet: ">=0.15.0"
    target: imagescans.fleet.cattle.io
    where:
      - expr: 'shared.chart_values is not matching("(?m)^imagescan:\\n( .*\\n)*? +enabled: true")'
    evidence: "{{ target | path }} scans {{ target.spec.image }}."
    effect: >-
      Fleet stops looking for new images. The git job also fails on each fleet.yaml that has imageScans, so new commits
      of that GitRepo are not deployed.
    do: >-
      Set imagescan.enabled to true in {{ shared.chart_values_home }}, before or with the upgrade. If you no longer need
      the scans, remove imageScans from each fleet.yaml instead.
    snippet: |
      imagescan:
        enabled: true
    sources: ["https://github.com/rancher/fleet/pull/4692"]

  - id: values-read-as-service-account
    title: A bundle's own ServiceAccount must read its valuesFrom in another namespace
    fleet: [">=0.11.13,<0.12.0", ">=0.12.14,<0.13.0", ">=0.13.10,<0.14.0", ">=0.14.5,<0.15.0", ">=0.15.1"]
    target: bundledeployments.fleet.cattle.io
    where: [{field: spec.options.serviceAccount, is: set}, {some: foreign_sources}]
    evidence: >-
      {{ shared.deployment_name }} is deployed as {{ target.spec.options.serviceAccount }}, and reads values from the
      namespace {{ foreign_sources | field("namespace") | unique | list | listing }}.
    effect: >-
      Until now the agent reads helm.valuesFrom with its own rights. After the upgrade it uses the bundle's
      ServiceAccount. If that may not read the ConfigMap or Secret, the next deployment fails.
    do: >-
      On the downstream cluster, allow that ServiceAccount to get each ConfigMap and Secret under helm.valuesFrom. This
      check does not read its Roles, so there is nothing to do if it has those rights already.
    sources: ["https://github.com/rancher/fleet/pull/5069"]

  - id: chart-values-left-out
    title: A chart next to fleet.yaml loses the values.yaml that valuesFiles lists
    fleet: [">=0.10.11,<0.11.0", ">=0.11.6"]
    target: bundles.fleet.cattle.io
    where:
      - {field: "spec.helm.valuesFiles[]", in: [values.yaml, ./values.yaml]}
      - {field: spec.helm.chart, is: unset}
      - expr: has_chart_with_defaults
    evidence: "{{ target | path }} lists values.yaml under valuesFiles, and has no helm.chart."
    effect: >-
      At the next sync Fleet leaves each listed file out of the Bundle, and does not read it without helm.chart. The
      chart then fails to render, or is deployed with empty values.
    do: Remove values.yaml from helm.valuesFiles in fleet.yaml, and commit. Helm reads a chart's values.yaml by itself.

  - id: chart-values-share-a-name
    title: A chart next to fleet.yaml loses its values.yaml, because another file has that name
    fleet: [">=0.11.10,<0.12.0", ">=0.12.6,<0.13.0", ">=0.13.1"]
    target: bundles.fleet.cattle.io
    where:
      - some: namesakes
      - {field: spec.helm.chart, in: ["", ., ./]}
      - expr: has_chart_with_defaults
    evidence: "{{ target | path }} lists {{ namesakes | unique | list | listing }} under valuesFiles."
    effect: >-
      At the next sync Fleet leaves out the listed file, and the chart's own values.yaml with it. The chart then fails
      to render, or is deployed without its defaults.
    do: >-
      Give the listed file another name, both on disk and in fleet.yaml, and commit. Search your other fleet.yaml files
      too, because a Bundle whose values are in a Secret does not show its valuesFiles.
    sources: ["https://github.com/rancher/fleet/pull/3956"]
