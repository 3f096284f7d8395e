format: 1

probes:
  charts: {call: chart_sources, with: {bundles: shared.repo_bundles}}
  no_longer_matched:
    value: charts.urls
    where:
      - expr: item is matching(target.spec.helmRepoURLRegex)
      - expr: item is not matching("^(?:" ~ target.spec.helmRepoURLRegex ~ ")")

risks:
  - id: helm-login-not-sent
    title: A Helm login is no longer sent without helmRepoURLRegex
    fleet: &stricter [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]
    target: gitrepos.fleet.cattle.io
    where:
      - &has-login {any: [{field: spec.helmSecretName, is: set}, {field: spec.helmSecretNameForPaths, is: set}]}
      - {field: spec.helmRepoURLRegex, is: unset}
      - some: charts.not_migrated
    effect: >-
      Fleet will send a Helm login only to URLs that match spec.helmRepoURLRegex. The upgrade fills in an empty value,
      but it misses a URL in helm.chart, unless that starts with oci://, and a helm.repo with no slash after the host.
      If such a chart needs the login, its download fails, and the GitRepo's new commits are not deployed.
    evidence: "{{ target | path }} would get {{ charts.not_migrated | listing(3) }} without its login."
    do: >-
      Set spec.helmRepoURLRegex so that it matches your own chart servers and no others. If you upgrade without Helm's
      hooks, do that for every GitRepo that has a Helm Secret.
    runbook: helm-login-unrestricted
    sources: [https://github.com/rancher/fleet/pull/5141]

  - id: helm-login-pattern-anchored
    title: helmRepoURLRegex must match from the start of the URL
    fleet: *stricter
    target: gitrepos.fleet.cattle.io
    where:
      - *has-login
      - {field: spec.helmRepoURLRegex, is: set}
      - some: no_longer_matched
    effect: >-
      A pattern that matches only the middle of a chart's URL, such as a host name alone, will no longer count. Fleet
      then leaves out the login, the download of a private chart fails, and the GitRepo's new commits are not deployed.
    evidence: >-
      The pattern {{ target.spec.helmRepoURLRegex }} of {{ target | path }} does not match the start of
      {{ no_longer_matched | listing(3) }}.
    do: >-
      Start spec.helmRepoURLRegex with the scheme, as in ^https://charts\.example\.com(/|$). Change it wherever the
      GitRepo is defined. The new value works before the upgrade too.
    commands: ["{{ kubectl }} edit gitrepos.fleet.cattle.io {{ target.metadata.name }}"]
