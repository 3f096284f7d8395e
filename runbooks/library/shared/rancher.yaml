# Rancher's Settings, and what it has made.
format: 1

probes:
  rancher_version_setting: {get: settings.management.cattle.io, name: server-version}
  rancher_version: {value: shared.rancher_version_setting.value, placeholder: VERSION}
  rancher_config: {get: configmaps, namespace: cattle-system, name: rancher-config}
  # The YAML that Rancher adds to the values of Fleet's chart.
  chart_values: {value: '(shared.rancher_config.data.fleet if fleet.rancher else "") | default("")'}
  rancher_kubectl: {value: 'kubectl | namespace("cattle-system")', placeholder: kubectl --context CONTEXT -n cattle-system}
  rancher_errors: {logs: app=rancher, namespace: cattle-system, container: rancher, matches: '\[ERROR\]'}
  bundle_maker: {call: made_by_rancher, with: {bundle: bundle}}
  from_managed_chart: {holds: [{field: kind, of: shared.bundle_maker, equals: ManagedChart, if_unknown: false}]}
  ranchers_own_bundle: {holds: [{field: kind, of: shared.bundle_maker, equals: Cluster, if_unknown: false}]}
  # Both names of a Fleet Cluster, where Rancher's UI shows another.
  cluster_display_name: {value: 'cluster.metadata.labels["management.cattle.io/cluster-display-name"]'}
  cluster_names:
    first:
      - when: [{expr: shared.cluster_display_name}, {field: metadata.name, of: cluster, differs_from: shared.cluster_display_name}]
        text: "{{ cluster.metadata.name }} ({{ shared.cluster_display_name }})"
      - {value: cluster.metadata.name | default(target.metadata.namespace)}
    placeholder: CLUSTER
