format: 1
id: managed-chart-failed
title: Rancher cannot make a Bundle from a ManagedChart
summary: |
  A ManagedChart names a chart in one of Rancher's chart repositories. Rancher downloads it and writes a Bundle called mcc-NAME, which Fleet deploys. That fails, so there is no Bundle, or the old one stays. There is no GitRepo and no git job.
versions: Rancher 2.6 and later, and Harvester.
cure: Put a chart version into the repository before a ManagedChart names it.
sources: [https://github.com/rancher/rancher/blob/v2.15.0/pkg/controllers/provisioningv2/managedchart/managedchart.go]
look_alikes:
  - {sign: "The Bundle mcc-NAME has the chart, and Helm rejects it.", runbook: manifest-rejected}
  - {sign: The Bundle mcc-NAME is Modified., runbook: bundle-modified-drift}
  - {sign: A GitRepo or HelmOp cannot fetch its chart., runbook: chart-fetch-failed}
requires: {rancher: true}
target: managedcharts.management.cattle.io
stage: fetched

message: failure.message
cases:
  - id: version-missing
    matches: '^no chart version found for '
    example: no chart version found for dashboards-9.9.9
    example_from: captured
    cause: The repository {{ target.spec.repoName }} has the chart {{ target.spec.chart }}, but not in version {{ target.spec.version }}.
    do: >-
      Correct spec.version, or bring the repository up to date. If Rancher or Harvester wrote this ManagedChart, it
      puts the version back, so only the repository can change.
    commands: &look-at-both
      - "{{ kubectl }} edit managedcharts.management.cattle.io {{ target.metadata.name }}"
      - &show-repository "{{ kubectl | namespace }} describe clusterrepos.catalog.cattle.io {{ target.spec.repoName }}"
  - id: chart-missing
    matches: '^no chart name found'
    example: no chart name found
    example_from: captured
    cause: The repository {{ target.spec.repoName }} has no chart called {{ target.spec.chart }}.
    do: Correct spec.chart or spec.repoName.
    commands: *look-at-both
  - id: repository-missing
    matches: 'clusterrepos?\.catalog\.cattle\.io "[^"]*" not found'
    example: clusterrepos.catalog.cattle.io "team-charts" not found
    example_from: captured
    cause: Rancher has no ClusterRepo called {{ target.spec.repoName }}.
    do: Create that ClusterRepo, or correct spec.repoName.
    commands: ["{{ kubectl | namespace }} get clusterrepos.catalog.cattle.io"]
  - id: index-missing
    matches: '^configmaps? "" not found'
    example: configmaps "" not found
    example_from: source
    cause: Rancher has never downloaded the index of the repository {{ target.spec.repoName }}.
    do: Read why in the ClusterRepo's condition Downloaded, and let Rancher reach the repository.
    commands: [*show-repository]
  - id: repository-unreachable
    matches: '^Get "https?://[^"]+\.tgz": '
    example: 'Get "http://charts.example.com/charts/dashboards-1.0.0.tgz": dial tcp 192.0.2.7:80: connect: connection refused'
    example_from: source
    cause: Rancher cannot download the chart from the repository {{ target.spec.repoName }}.
    do: Check that the repository's server runs. In Harvester that is the Deployment cattle-system/harvester-cluster-repo.
    commands: [*show-repository]

probes:
  failure: {value: target | condition("Defined")}
  bundles:
    list: bundles.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
    fields: {'metadata.annotations["objectset.rio.cattle.io/owner-name"]': "{{ target.metadata.name }}"}
    where: [{field: metadata.name, matches: ^mcc-}]

detect:
  where:
    - {condition: Defined, status: false}
    - {not: {condition: Defined, matches: has been modified, newer_than: 5m}}
    - {field: metadata.deletionTimestamp, is: unset}
  optional: true
  evidence:
    - "Rancher cannot make a Bundle from {{ target | path }}: {{ failure.message | excerpt(600) }}"
    - '{{ "Its earlier Bundle stays deployed." if bundles else "It has no Bundle, so it deploys nothing." }}'

steps:
  - id: correct-chart
    title: Give Rancher a chart that it can download
    manual:
      with_cause: true
      also:
        - if: the cause is not in the table
          when: [{not: {expr: cause}, if_unknown: true}]
          do: Check the chart, its version and its repository against the message.
          commands: *look-at-both
        - do: Do not delete the ManagedChart or its Bundle. That uninstalls the chart.
    verify:
      within: 20m
      stages:
        - {see: Rancher has made the Bundle, that: [{not: {condition: Defined, status: false}}, {some: bundles}]}
    teach: |
      Rancher writes the Bundle again whenever it differs from the ManagedChart. So every change, also of values or of diff.comparePatches, belongs into the ManagedChart.
    quiz:
      question: The Bundle mcc-monitoring needs another Helm value. Where do you set it?
      answer: In the ManagedChart monitoring
      why: Rancher makes the Bundle from it.
      wrong:
        - answer: In the Bundle mcc-monitoring
          why: Rancher puts the old value back.
        - answer: In the fleet.yaml of the chart
          why: A ManagedChart has no Git repository of Fleet's and no fleet.yaml.
