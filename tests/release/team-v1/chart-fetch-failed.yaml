format: 1
id: chart-fetch-failed
title: A Helm chart does not download
summary: |
  A fleet.yaml or a HelmOp names a chart that Fleet cannot fetch. The name or version is wrong, or the server wants a login. Newer versions send a GitRepo's Helm credentials only to URLs that match spec.helmRepoURLRegex, so an upgrade can start it.
versions: All. The regular expression is required from 0.12.15, 0.13.11, 0.14.6 and 0.15.2.
cure: Pin chart versions that the repository keeps, and give every GitRepo with a Helm Secret an anchored helmRepoURLRegex.
sources:
  - https://github.com/rancher/fleet/issues/1044
  - https://github.com/rancher/fleet/issues/1235
  - https://github.com/rancher/fleet/issues/4718
  - https://github.com/rancher/fleet/issues/5286
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/bundlereader/resources.go
symptoms:
  - 'failed to read helm repo from|failed to resolve URL of repo='
  - 'bad response code: \d+|helm chart download|basic credential not found'
  - 'no chart (name|version) found|gzip: invalid header'
  - helmRepoURLRegex is empty
  - 'could not get a chart version|chart version cannot be deployed|helm options invalid'
look_alikes:
  - {sign: The message ends in x509., runbook: repo-ca-untrusted}
  - {sign: The Git server refuses the login., runbook: git-auth-failed}
  - {sign: The Helm Secret does not exist., runbook: gitrepo-secret-missing}
  - {sign: The chart was fetched and does not render., runbook: manifest-rejected}
proven: {fleet: [0.13.0, 0.16.1]}
target: gitrepos.fleet.cattle.io
causes: [git-job-failed, gitrepo-not-syncing]

probes:
  not_about_trust: {holds: [{not: {expr: shared.ca_error}}, {not: {expr: shared.host_key_error}}]}
  denied:
    holds:
      - field: .
        of: shared.fetch_error
        matches: '(?i)code:? 40[13]\b|unauthorized|forbidden|denied|credential not found|authentication required|helmRepoURLRegex is empty|could not read Helm auth'
  missing:
    holds:
      - field: .
        of: shared.fetch_error
        matches: 'code:? 404\b|not found|no chart (name|version) found|no URLs found|could not find tag|protocol handler|invalid header|helm options invalid'
  regex_required:
    holds:
      - any:
          - {field: ., of: shared.fetch_error, matches: helmRepoURLRegex is empty}
          - {field: version, of: fleet, version: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]}
  withheld:
    holds:
      - {field: kind, equals: GitRepo}
      - expr: denied and shared.chart_secret_name
      - any:
          - all: [{field: spec.helmRepoURLRegex, is: unset}, {expr: regex_required}]
          - all:
              - expr: target.spec.helmRepoURLRegex and shared.chart_source
              - expr: >-
                  shared.chart_source is not matching(
                  ("^(?:" if regex_required else "(?:") ~ target.spec.helmRepoURLRegex ~ ")")
  # A registry's errors show its https API, while fleet.yaml says oci://.
  scheme:
    value: >-
      "oci://" if not shared.chart_source and shared.chart_url is matching("/v2/.+/(tags|manifests)/")
      else shared.chart_url | capture("^(\\w+://|git@)") | default("https://")
  proposal:
    value: >-
      (target.spec.helmRepoURLRegex ~ "|" if target.spec.helmRepoURLRegex else "")
      ~ "^" ~ scheme ~ (shared.chart_url | host | default("CHART_HOST") | regex_escape)
      ~ (":" if scheme == "git@" else "(/|$)")

detect:
  - where:
      - {condition: Stalled, status: true}
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: shared.chart_error
      - expr: not_about_trust
    evidence: "{{ target | path }} cannot fetch a chart: {{ shared.fetch_error | excerpt }}"
  - target: helmops.fleet.cattle.io
    where: [{condition: [Accepted, Polled], status: false}, {expr: shared.chart_error}, {expr: not_about_trust}]
    evidence: "{{ target | path }} cannot fetch its chart: {{ shared.fetch_error | excerpt }}"
  - target: bundledeployments.fleet.cattle.io
    labels: fleet.cattle.io/fleet-helm-name
    where: [{condition: Deployed, status: false, older_than: 2m}, {expr: shared.chart_error}, {expr: not_about_trust}]
    if_named: [{expr: shared.chart_error}, {expr: not_about_trust}]
    evidence: "{{ target | path }} cannot fetch its chart: {{ shared.fetch_error | excerpt }}"

steps:
  - id: check-regex
    title: Does Fleet hold the credentials back?
    when: [{field: kind, equals: GitRepo}, {expr: denied and shared.chart_secret_name}]
    probe:
      that: [{expr: withheld}]
      present:
        say: >-
          Yes. spec.helmRepoURLRegex {{ "does not match" if target.spec.helmRepoURLRegex else "is empty" }}, so
          {{ shared.refusing_host }} is asked without the login in {{ shared.chart_secret_name }}.
        goto: allow-host
      absent: {say: "Nothing shows that. The login in {{ shared.chart_secret_name }} is the likely fault."}
      unknown: {say: "That could not be told. Check that spec.helmRepoURLRegex matches the chart's URL, as in {{ proposal }}"}
    teach: |
      Whoever can push to the repository chooses the chart URLs. The regular expression keeps them from sending your Helm login to a server of their own.
    quiz:
      question: After a patch upgrade of Fleet, a private chart gets 401. The password is right. What do you look at?
      answer: spec.helmRepoURLRegex
      why: Empty used to mean every URL, and now means none.
      wrong:
        - {answer: The Secret in clientSecretName, why: "That is the Git login, and the clone worked."}
        - {answer: spec.caBundle, why: A 401 is an answer over a connection that was already trusted.}

  - id: mend-chart
    title: Mend the chart's reference or login
    manual:
      do: |
        {% if target.kind == "BundleDeployment" %}
        The agent of {{ cluster | path }} downloads a HelmOp's chart itself, so that cluster needs a way to {{ shared.refusing_host }}.
        {% endif %}
        {% if denied and shared.chart_secret_name %}
        Put a login that {{ shared.refusing_host }} accepts into the Secret {{ shared.chart_secret_name }}. Some servers also refuse a chart that does not exist, so check its URL too.
        {% elif denied %}
        The download needs a login. Name a Secret with username and password in spec.helmSecretName of the {% if target.kind == "GitRepo" %}GitRepo, and set spec.helmRepoURLRegex to {{ proposal }}{% else %}HelmOp.{% endif %}
        {% elif missing %}
        Check that {{ shared.refusing_host }} has this chart in this version, and correct {{ "fleet.yaml" if target.kind == "GitRepo" else "spec.helm of the HelmOp" }}. Write the chart's name without a repository prefix. {% if target.kind == "GitRepo" %}An oci:// URL under chart, with no repo, works in every version that knows OCI.{% else %}An oci:// URL goes under repo, with no chart.{% endif %}
        {% else %}
        Check that {{ shared.refusing_host }} is up, and that DNS, the firewall and the proxy let Fleet reach it. If it is back already, go on.
        {% endif %}
    verify:
      within: 2m
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    otherwise: force-sync
    teach: |
      A GitRepo's charts are downloaded once, by the git job, and stored in the Bundle. A HelmOp's chart is downloaded by every agent.

  - id: allow-host
    title: Allow this one server
    manual:
      do: |
        Make sure that {{ shared.refusing_host }} is the server that {{ shared.chart_secret_name }} is meant for. The name comes from the repository, and this change sends it the password. Then set the value below, also wherever this GitRepo is defined.
      snippet: |
        {{ {"spec": {"helmRepoURLRegex": proposal} } | to_yaml }}
      commands:
        - >-
          kubectl --context {{ context }} -n {{ target.metadata.namespace }} patch gitrepos.fleet.cattle.io
          {{ target.metadata.name }} --type=merge -p {{ {"spec": {"helmRepoURLRegex": proposal} } | to_json }}
    verify:
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    teach: |
      Anchor both ends of the host and escape its dots. Otherwise a longer name that merely starts like yours matches too.
    quiz:
      question: Which helmRepoURLRegex do you set for charts.example.com?
      answer: '^https://charts\.example\.com(/|$)'
      why: It matches that server and no other.
      wrong:
        - {answer: ".*", why: Any commit could then send the password to any server.}
        - {answer: "https://charts.example.com", why: That also matches charts.example.com.evil.test.}

  - id: force-sync
    use: force-sync
    when: [{field: kind, equals: GitRepo}]
    explain: Fleet has not recovered by itself. A failed job is not tried again when only the server or, before 0.15, the Secret has changed.
    verify:
      hold: 20s
      stages:
        - {see: The job has ended without an error, that: [{expr: shared.fetch_recovered}]}
replaces: true
