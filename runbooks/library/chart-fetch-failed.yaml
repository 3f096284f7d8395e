format: 1
id: chart-fetch-failed
title: A Helm chart does not download
summary: |
  A fleet.yaml or a HelmOp names a chart that Fleet cannot fetch. The name or version is wrong, or the server requires a login. Newer versions send a GitRepo's Helm credentials only to URLs that match spec.helmRepoURLRegex, so an upgrade can cause this error.
versions: All. The regular expression is required from 0.12.15, 0.13.11, 0.14.6 and 0.15.2.
cure: Pin chart versions that the repository keeps, and give every GitRepo with a Helm Secret an anchored helmRepoURLRegex.
sources:
  - https://github.com/rancher/fleet/issues/1044
  - https://github.com/rancher/fleet/issues/1235
  - https://github.com/rancher/fleet/issues/4718
  - https://github.com/rancher/fleet/issues/5286
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/bundlereader/resources.go
look_alikes:
  - {sign: The message ends in x509., runbook: repo-ca-untrusted}
  - {sign: The Git server rejects the login., runbook: git-auth-failed}
  - {sign: The Helm Secret does not exist., runbook: gitrepo-secret-missing}
  - {sign: The chart was fetched but does not render., runbook: manifest-rejected}
target: gitrepos.fleet.cattle.io
stage: [built, fetched, applied]
causes: [git-job-failed, gitrepo-not-syncing]

message: shared.fetch_messages
cases_after: [git-host-key-rejected, repo-ca-untrusted]
cases:
  - id: credentials-withheld
    matches: &denied
      - 'code:? 40[13]\b|unauthorized|forbidden|denied|authentication required'
      - &no-login credential not found|helmRepoURLRegex is empty|could not read Helm auth
    and_matches: &about-a-chart
      - 'failed to (resolve URL of|add directory for chart|read helm repo)|loading directory \.chart/'
      - helm chart download|downloading OCI chart|updating helm dependencies
      - 'retrieving file from \\?"(\w+::|\w+://|git@)|bad response code: \d+|could not get a chart version'
      - 'https?://\S+(/index\.yaml|\.tgz|/v2/\S+/(tags/list|manifests/))'
      - *no-login
      - &no-chart 'no chart (name|version) found|no URLs found for chart|could not find protocol handler|gzip: invalid header|helm options invalid'
    when: [{expr: withheld}]
    example: &refused 'failed to read helm repo from https://charts.example.com/index.yaml, error code: 401'
    cause: >-
      spec.helmRepoURLRegex {{ "does not match" if target.spec.helmRepoURLRegex else "is empty" }}, so
      {{ shared.refusing_host }} does not get the login from {{ shared.chart_secret_name }}.
    do: Set spec.helmRepoURLRegex so that it matches this server and no other.
  - id: login-rejected
    matches: *denied
    and_matches: *about-a-chart
    when: [{expr: shared.chart_secret_name}]
    example: *refused
    cause: "{{ shared.refusing_host }} refuses the download, although {{ shared.chart_secret_name }} is set."
    do: >-
      Put a login that {{ shared.refusing_host }} accepts into the Secret {{ shared.chart_secret_name }}.
      Some servers also refuse a chart that does not exist, so check its URL too.
  - id: login-needed
    matches: *denied
    and_matches: *about-a-chart
    example: *refused
    cause: The download needs a login.
    do: >-
      Create a Secret with username and password, and put its name in spec.helmSecretName of the
      {% if target.kind == "GitRepo" %}GitRepo, and set spec.helmRepoURLRegex to {{ proposal }}{% else %}HelmOp.{% endif %}
  - id: chart-not-found
    matches: [*no-chart, 'code:? 404\b|not found|could not find tag']
    and_matches: *about-a-chart
    example:
      - 'failed to resolve URL of repo=https://charts.example.com chart=web version=9.9.9: no chart version found for web-9.9.9'
      - 'failed to read helm repo from https://charts.example.com/index.yaml, error code: 404'
    cause: Fleet finds no chart with this name and version at {{ shared.refusing_host }}.
    do: >-
      Check that {{ shared.refusing_host }} has this chart in this version, and correct
      {{ "fleet.yaml" if target.kind == "GitRepo" else "spec.helm of the HelmOp" }}. Write the chart's name without a repository prefix.
      {% if target.kind == "GitRepo" %}An oci:// URL under chart, with no repo, works in every version that supports
      OCI.{% else %}An oci:// URL goes under repo, with no chart.{% endif %}
  - id: server-answers-an-error
    matches: '(response|error|status) code:? (?P<code>400|405|429|5\d\d)\b'
    and_matches: *about-a-chart
    example: 'Job Failed. failed: 1/1 level=fatal msg="bad response code: 400"'
    cause: "{{ shared.refusing_host }} answers with the HTTP status {{ match.code }}, so DNS and firewalls are not the cause."
    do: >-
      Request the chart's URL yourself, with the same login, and read the answer. 400 and 405 usually mean a wrong
      URL or a login that the server does not expect. 429 and 5xx mean that the server or its proxy has a problem.
  - id: download-failed
    matches: *about-a-chart
    example: >-
      failed to resolve URL of repo=https://charts.example.com chart=web version=1.0.0:
      Get "https://charts.example.com/index.yaml": dial tcp 192.0.2.8:443: i/o timeout
    cause: The download from {{ shared.refusing_host }} fails.
    do: >-
      Check that {{ shared.refusing_host }} is up, and that DNS, the firewall and the proxy let Fleet reach it.
      If it is reachable again, continue.

probes:
  not_about_trust: {holds: [{not: {expr: shared.ca_error}}, {not: {expr: shared.host_key_error}}]}
  denied: {holds: [{field: "[]", of: shared.fetch_messages, matches_cases_of: chart-fetch-failed/login-needed}]}
  regex_required:
    holds:
      - any:
          - {field: ., of: shared.fetch_error, matches: Regex is empty}
          - {field: version, of: fleet, version: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]}
  regex_in_force: {value: '("^(?:" if regex_required else "(?:") ~ target.spec.helmRepoURLRegex ~ ")"'}
  withheld:
    holds:
      - {field: kind, equals: GitRepo}
      - expr: denied and shared.chart_secret_name
      - any:
          - all: [{field: spec.helmRepoURLRegex, is: unset}, {expr: regex_required}]
          - all:
              - expr: target.spec.helmRepoURLRegex and shared.chart_source
              - expr: shared.chart_source is not matching(regex_in_force)
  # A registry's errors show its https API, while fleet.yaml says oci://.
  scheme:
    first:
      - when: [{not: {expr: shared.chart_source}}, {field: ., of: shared.chart_url, matches: /v2/.+/(tags|manifests)/}]
        text: oci://
      - value: shared.chart_url | capture("^(\\w+://|git@)") | default("https://")
  host_pattern: {value: shared.chart_url | host | default("CHART_HOST") | regex_escape}
  server_pattern: {value: '"^" ~ scheme ~ host_pattern ~ (":" if scheme == "git@" else "(/|$)")'}
  proposal:
    value: '[target.spec.helmRepoURLRegex, server_pattern] | select | join("|")'
    placeholder: ^https://HOST(/|$)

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
    title: Does helmRepoURLRegex stop Fleet from sending the credentials?
    if: the server refuses the download, and the GitRepo has a Helm Secret
    when: [{field: kind, equals: GitRepo}, {expr: denied and shared.chart_secret_name}]
    probe:
      that: [{expr: withheld}]
      present:
        say: Yes. Fleet sends the login only to URLs that match spec.helmRepoURLRegex.
        goto: allow-host
      absent: {say: "There is no sign of that. The login in {{ shared.chart_secret_name }} is the likely cause."}
      unknown: {say: "Could not check this. Make sure that spec.helmRepoURLRegex matches the chart's URL, as in {{ proposal }}"}
    teach: |
      Whoever can push to the repository chooses the chart URLs. The regular expression keeps them from sending your Helm login to a server of their own.
    quiz:
      question: After a patch upgrade of Fleet, a private chart gets 401. The password is right. What do you look at?
      answer: spec.helmRepoURLRegex
      why: An empty value used to match every URL. Now it matches none.
      wrong:
        - {answer: The Secret in clientSecretName, why: "That is the Git login, and the clone worked."}
        - {answer: spec.caBundle, why: A 401 response means that the certificate was already trusted.}

  - id: mend-chart
    title: Fix the chart's reference or login
    manual:
      with_cause: true
      also:
        - if: the error is on a BundleDeployment
          when: [{field: kind, equals: BundleDeployment}]
          do: >-
            The agent of {{ cluster | path }} downloads a HelmOp's chart itself, so that cluster must be able to
            reach {{ shared.refusing_host }}.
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
    title: Allow the credentials for this server only
    manual:
      do: |
        Make sure that {{ shared.refusing_host }} is the server that {{ shared.chart_secret_name }} is meant for. The server's name comes from the repository, and this change sends the password to that server. Then set the value below, both on the cluster and wherever this GitRepo is defined.
      snippet: |
        {{ {"spec": {"helmRepoURLRegex": proposal} } | to_yaml }}
      commands:
        - >-
          {{ kubectl }} patch gitrepos.fleet.cattle.io
          {{ target.metadata.name }} --type=merge -p {{ {"spec": {"helmRepoURLRegex": proposal} } | to_json }}
    verify:
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    teach: |
      Anchor both ends of the host and escape its dots. Otherwise a longer name with the same beginning also matches.
    quiz:
      question: Which helmRepoURLRegex do you set for charts.example.com?
      answer: '^https://charts\.example\.com(/|$)'
      why: It matches that server and no other.
      wrong:
        - {answer: ".*", why: Any commit could then send the password to any server.}
        - {answer: "https://charts.example.com", why: That also matches charts.example.com.evil.test.}

  - id: force-sync
    use: force-sync
    if: the chart belongs to a GitRepo
    when: [{field: kind, equals: GitRepo}]
    explain: Fleet has not recovered by itself. It does not retry a failed job when only the server or, before 0.15, the Secret has changed.
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
