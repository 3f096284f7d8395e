format: 1
id: fleet-chart-outdated
title: Fleet's version or configuration is not what Rancher wants
summary: |
  Rancher installs Fleet as a Helm chart, and upgrades that chart when Rancher or one of its Settings changes. That has not happened, so Fleet runs in another version, or with an old address, CA or TLS mode. Agents that Fleet installs get those old values.
versions: Rancher 2.8 and later.
cure: Do not pin Fleet's version or images, and check Fleet's version after each upgrade of Rancher.
sources: [https://github.com/rancher/rancher/blob/v2.15.0/pkg/controllers/dashboard/fleetcharts/controller.go]
look_alikes:
  - {sign: Rancher was upgraded a few minutes ago. Fleet follows by itself.}
  - {sign: Fleet has no server URL at all., runbook: server-url-missing}
  - {sign: Fleet has the right version and its pods fail., runbook: fleet-pod-failing}
requires: {rancher: true}
target: settings.management.cattle.io

message: ['helm_errors[-1:] | field("text") if helm_errors is seen else []', 'install_errors[-1:] | field("text")']
cases:
  - id: image-pinned
    when: [&about-version {field: metadata.name, equals: server-version}, {expr: pinned_tag, if_unknown: false}]
    cause: The ConfigMap rancher-config pins the tag of Fleet's image, so an upgrade of Rancher keeps the old program.
    do: Remove image.tag and agentImage.tag from {{ shared.chart_values_home }}. {{ shared.chart_values_reach }} Every agent is upgraded too.
  - id: version-pinned
    when: [*about-version, {expr: wanted_chart_is_foreign, if_unknown: false}]
    cause: A Setting asks for Fleet's chart {{ wanted_chart }}, which does not belong with this Rancher.
    do: >-
      Remove CATTLE_FLEET_VERSION and CATTLE_FLEET_MIN_VERSION from Rancher's environment, and empty the Setting
      fleet-min-version, which beats fleet-version. Rancher then upgrades Fleet and every agent.
  - id: repository-not-downloaded
    when: [{condition: Downloaded, status: false, of: repository, if_unknown: false}]
    cause: 'Rancher cannot update its chart repository rancher-charts: {{ (repository | condition("Downloaded")).message | excerpt }}'
    do: &reach-repository >-
      Let Rancher reach that repository, or bring your mirror up to date. Without internet access, install Rancher with
      useBundledSystemChart=true.
    commands: &show-repository ["{{ kubectl | namespace }} describe clusterrepos.catalog.cattle.io rancher-charts"]
  - id: release-pending
    matches: 'UPGRADE FAILED: another operation'
    example: 'Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress'
    example_from: source
    cause: An earlier upgrade of Fleet's release was cut off, and Helm refuses the next one.
    do: >-
      Check that no helm-operation pod still runs. Then roll the release back to its last deployed revision. Never
      uninstall fleet-crd, because that deletes every GitRepo and so uninstalls their workloads.
    commands: &history ["helm --kube-context {{ context }} -n {{ fleet.namespace }} history fleet"]
  - id: helm-fails
    matches: '^Error: (UPGRADE|INSTALLATION) FAILED: '
    when: [{some: failed_operations}]
    example: 'Error: UPGRADE FAILED: resource Deployment/cattle-fleet-system/fleet-controller not ready. status: InProgress'
    example_from: source
    cause: Helm fails in the pod {{ failed_operations[-1].metadata.name }}, in which Rancher upgrades a chart.
    do: Fix what Helm reports. Rancher tries again by itself, within an hour or when a Setting changes.
    commands: ["{{ shared.rancher_kubectl }} logs {{ failed_operations[-1].metadata.name }} -c helm"]
  - id: chart-not-in-repository
    matches: 'system chart fleet.*(no chart (version|name) found|doesn.t exist in the index)'
    example: 'Failed to install system chart fleet (release name: fleet): no chart version found for fleet-110.0.1+up0.16.2'
    example_from: source
    cause: The repository rancher-charts does not have the version of Fleet's chart that Rancher wants.
    do: *reach-repository
    commands: *show-repository
  - id: operation-does-not-start
    when: [{some: stuck_operations}]
    cause: The pod {{ stuck_operations[-1].metadata.name }}, in which Rancher upgrades a chart, does not start.
    do: Read the pod's events. It needs a node that it tolerates, and the image in the Setting shell-image.
    commands: ["{{ shared.rancher_kubectl }} describe pod {{ stuck_operations[-1].metadata.name }}"]
  - id: version-differs
    when: [*about-version]
    cause: Rancher has not replaced this Fleet with its own version.
    do: >-
      Look for a failed upgrade in Helm's history, and for an image that was set by hand in the Deployment
      fleet-controller. Do not upgrade the release yourself, because Rancher owns it.
    commands: *history
  - id: setting-not-passed-on
    when: [{field: metadata.name, not_equals: server-version}]
    cause: Rancher has not passed the Setting {{ target.metadata.name }} on to Fleet.
    do: >-
      Look for a failed upgrade in Helm's history. Do not edit Fleet's ConfigMap. Once the value arrives, Fleet installs
      every agent again, so make sure that it is the right one.
    commands: *history

probes:
  series: {call: fleet_series, with: {rancher: shared.rancher_version}}
  runs_other_series: {holds: [{expr: 'running_numbers[:2] | join(".") != series'}]}
  chart_setting: {get: settings.management.cattle.io, name: fleet-version}
  minimum_setting: {get: settings.management.cattle.io, name: fleet-min-version}
  wanted_chart: {value: minimum_setting.value or chart_setting.value, placeholder: CHART_VERSION}
  wanted_fleet: {value: wanted_chart | version}
  wanted_chart_is_foreign: {holds: [{expr: wanted_chart}, {expr: 'wanted_numbers[:2] | join(".") != series'}]}
  running_numbers: {value: 'fleet.version | split(".") | map("int") | list'}
  wanted_numbers: {value: 'wanted_fleet | split(".") | map("int") | list'}
  # Rancher never goes back to an earlier version.
  runs_older: {holds: [{expr: wanted_chart}, {expr: running_numbers < wanted_numbers}]}

  pinned_tag: {value: 'shared.chart_values | capture("(?m)^image:\\n(?: .*\\n)*? +tag: \\W?([\\w.-]+)")'}
  config_key:
    value: '{"server-url": "apiServerURL", "cacerts": "apiServerCA"}[target.metadata.name] or "agentTLSMode"'
    placeholder: KEY
  setting_value: {value: target.value or target.default}
  passed_value: {value: setting_value | to_base64 if config_key == "apiServerCA" else setting_value}
  differs:
    holds:
      - {field: metadata.name, in: [server-url, cacerts, agent-tls-mode]}
      # A variable of Rancher's beats what is stored.
      - {field: source, not_equals: env}
      - {field: ., of: "fleet.config[config_key]", differs_from: passed_value}
      - any:
          - {field: metadata.name, equals: cacerts}
          - all: [{expr: setting_value}, {expr: "fleet.config[config_key]"}]
  is_overridden: {holds: [{expr: '(config_key ~ ":") in shared.chart_values'}]}

  repository: {get: clusterrepos.catalog.cattle.io, name: rancher-charts}
  operations: {list: pods, namespace: cattle-system, labels: pod-impersonation.cattle.io/token}
  latest_operations: {value: '(operations | sort(attribute="metadata.creationTimestamp"))[-3:]'}
  failed_operations:
    value: latest_operations
    where: [{field: "status.containerStatuses[name=helm].state.terminated.exitCode", is: set}]
  stuck_operations: {value: latest_operations, where: [{field: status.phase, equals: Pending}, {age: "> 3m"}]}
  helm_errors: {logs: pod-impersonation.cattle.io/token, namespace: cattle-system, container: helm, matches: '^Error: ', since: 2h}
  install_errors: {value: shared.rancher_errors, where: [{field: text, matches: Failed to \w+ system chart fleet}]}
  rancher_pods: {list: pods, namespace: cattle-system, labels: app=rancher}
  under_way:
    holds:
      - none: failed_operations
      - {none: install_errors, where: [{field: time, newer_than: 2m}], if_unknown: true}
      - any:
          - {some: latest_operations, where: [{age: "< 3m"}]}
          - {some: rancher_pods, where: [{age: "< 10m"}]}
  last_error:
    first:
      - {when: [{some: failed_operations}, {some: helm_errors, if_unknown: false}], text: "Helm says: {{ helm_errors[-1].text | excerpt }}"}
      - {when: [{some: install_errors}], text: "Rancher logs: {{ install_errors[-1].text | excerpt }}"}
    placeholder: Rancher or Helm logs an ERROR.

detect:
  - where: [*about-version, {field: value, version: ">=2.8.0"}, {expr: runs_other_series}, {expr: not under_way}]
    if_named: [*about-version, {expr: runs_other_series}]
    optional: true
    evidence:
      - Rancher {{ shared.rancher_version }} comes with Fleet {{ series }}, but Fleet {{ fleet.version }} runs.
      - &last-error "{{ last_error }}"
  - where: [*about-version, {expr: runs_older, if_unknown: false}, {not: {expr: pinned_tag}}, {expr: not under_way}]
    optional: true
    evidence: ["Rancher wants Fleet {{ wanted_fleet }}, but Fleet {{ fleet.version }} runs.", *last-error]
  - where: [{expr: differs}, {expr: not is_overridden}, {expr: not under_way}]
    if_named: [{expr: differs}, {expr: not is_overridden}]
    optional: true
    evidence: ["{{ config_key }} in Fleet's configuration differs from Rancher's Setting {{ target.metadata.name }}.", *last-error]

notices:
  - where: [*about-version, {expr: pinned_tag}, {expr: not runs_other_series}]
    evidence: The ConfigMap rancher-config pins the tag of Fleet's image. Remove that before you upgrade Rancher.
  - where: [{expr: differs}, {expr: is_overridden}]
    evidence: It does not reach Fleet, because the ConfigMap rancher-config sets {{ config_key }} to another value.

steps:
  - id: unblock-upgrade
    title: Let Rancher upgrade Fleet's chart
    manual: {with_cause: true}
    verify:
      within: 15m
      stages:
        - see: Fleet has the version and the Settings that Rancher wants
          that:
            - any:
                - all: [*about-version, {expr: not runs_other_series}, {not: {expr: runs_older}, if_unknown: true}]
                - all: [{not: *about-version}, {expr: not differs}]
    teach: |
      Rancher watches the Settings server-url, cacerts, agent-tls-mode and fleet-version. When one changes, it starts a helm-operation pod in cattle-system, which upgrades the release fleet. That writes the ConfigMap fleet-controller.
    quiz:
      question: You changed the Setting agent-tls-mode, and Fleet's ConfigMap still has the old value. What do you do?
      answer: Find out why the upgrade of Fleet's chart failed
      why: That upgrade is the only way in which a Setting reaches Fleet.
      wrong:
        - answer: Write the new value into that ConfigMap by hand
          why: That hides the failed upgrade, and the next change is lost too.
        - answer: Restart fleet-controller, so that it reads the Setting
          why: fleet-controller reads only the ConfigMap, which still has the old value.
