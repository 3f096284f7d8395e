format: 1
id: helm-login-unrestricted
title: A GitRepo sends its Helm login to every chart server
summary: |
  The GitRepo has a Helm Secret and an empty spec.helmRepoURLRegex, so Fleet sends the login to any server that a fleet.yaml names. Newer versions send it to none. Their upgrade fills in a pattern, but that misses some charts, which then fail to download.
versions: Before 0.12.15, 0.13.11, 0.14.6 and 0.15.2.
cure: Set spec.helmRepoURLRegex wherever a GitRepo with a Helm Secret is defined.
sources: [https://github.com/rancher/fleet/pull/5141]
target: gitrepos.fleet.cattle.io
only_notices: true
symptoms: [helm-regex-auto-migrated, gitrepo-helm-url-regex]
look_alikes:
  - {sign: A chart already fails to download., runbook: chart-fetch-failed}

cases:
  - id: upgrade-misses-chart
    when: [{some: charts.not_migrated}]
    cause: The pattern that an upgrade fills in would not match {{ charts.not_migrated | listing(3) }}.
    do: Set spec.helmRepoURLRegex before you upgrade, so that it matches your own chart servers and no others.
  - id: upgrade-allows-all-in-use
    when: [{none: charts.not_migrated}]
    cause: An upgrade would fill in a pattern for every server that is in use now, even a public one.
    do: Set spec.helmRepoURLRegex yourself, so that only your own chart servers get the login.

inputs:
  pattern:
    ask: Which chart URLs may get the login? Start with ^, and leave out servers that it is not meant for.
    pattern: '\^\S+'
    suggest: "{{ charts.pattern }}"

probes:
  charts: {call: chart_sources, with: {bundles: shared.repo_bundles}}
  anchored: {value: '"^(?:" ~ inputs.pattern ~ ")"'}
  allowed: {value: charts.urls, where: [{expr: item is matching(anchored)}]}
  left_out: {value: charts.urls, where: [{expr: item is not matching(anchored)}]}
  release: {value: 'target.metadata.annotations["meta.helm.sh/release-name"]', placeholder: RELEASE}
  strangers:
    value: '["https://a.invalid/", "http://a.invalid/", "oci://a.invalid/"]'
    where: [{expr: item is matching(anchored)}]

detect:
  optional: true
  where:
    - any: [{field: spec.helmSecretName, is: set}, {field: spec.helmSecretNameForPaths, is: set}]
    - {field: spec.helmRepoURLRegex, is: unset}
    - {field: metadata.deletionTimestamp, is: unset}
    - field: version
      of: fleet
      version: [">=0.9.0,<0.12.15", ">=0.13.0,<0.13.11", ">=0.14.0,<0.14.6", ">=0.15.0,<0.15.2"]
    - some: charts.urls
  evidence: >-
    {{ target | path }} has no helmRepoURLRegex, so every chart server gets the login from
    {{ shared.chart_secret_name }}. Its charts come from {{ charts.urls | listing(3) }}.

steps:
  - id: choose-servers
    title: Choose the servers that get the login
    ask: pattern

  - id: restrict-login
    title: Set helmRepoURLRegex
    explain: Fleet then runs the git job again, which shows whether the charts still download.
    guards:
      - checks: the pattern matches one of its charts
        that: [{some: allowed}]
        otherwise: >-
          The pattern must match the start of a chart's URL. This one matches none of
          {{ charts.urls | listing(3) }}.
      - checks: the pattern does not match every server
        that: [{none: strangers}]
        otherwise: With this pattern, a commit could still send the login to any server. Name your own servers.
      - checks: Fleet can read the pattern
        that: [{not: {field: ., of: inputs.pattern, matches: '\(\?<?[=!>]|\\[1-9Z]|[*+?]\+'}}]
        otherwise: Fleet uses Go's regular expressions, which lack lookarounds and backreferences. Use a simpler one.
      - checks: the GitRepo is not deployed by Fleet or Helm
        that: [{not: {expr: release}}]
        otherwise: The Helm release {{ release }} deploys this GitRepo, and could undo a change that is made here.
        goto: change-source
    warnings:
      - when: [{some: left_out}]
        say: "{{ left_out | listing(3) }} will no longer get the login. A chart there fails if it needs it."
      - when: [{some: shared.repo_open_charts}]
        say: "The job can pick a newer chart for {{ shared.repo_open_charts | listing }}, which has no exact version."
      - when: [{field: spec.disablePolling, is: set}, {field: spec.revision, is: unset}]
        say: Polling is off for this GitRepo. A change to its spec can deploy commits that were held back.
    fix:
      patch: {spec: {helmRepoURLRegex: "{{ inputs.pattern }}"}}
      risk: medium
      follow_up: If a file or a tool such as Terraform defines {{ target | path }}, set spec.helmRepoURLRegex there too.
    verify: &still-downloads
      hold: 20s
      stages:
        - {see: The GitRepo has a pattern, that: [{field: spec.helmRepoURLRegex, is: set}]}
        - {see: The git job has fetched the charts with it, that: [{expr: shared.fetch_recovered}]}
    then: end
    teach: |
      An empty pattern means every server in older versions, and no server in newer ones. A pattern that starts with ^ means the same in both.

  - id: change-source
    title: Set the pattern where the GitRepo is defined
    if: Fleet or Helm deploys the GitRepo
    when: [{expr: release}]
    manual:
      do: Add this to the manifest of {{ target | path }} in the source of the Helm release {{ release }}, and deploy it.
      snippet: |
        {{ {"spec": {"helmRepoURLRegex": inputs.pattern} } | to_yaml }}
    verify: *still-downloads
