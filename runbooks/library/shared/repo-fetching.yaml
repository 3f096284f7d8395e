# What went wrong while Fleet fetched a repository or a chart, for a GitRepo, a HelmOp or one of
# a HelmOp's BundleDeployments. The patterns are the cases of the runbooks that are named here.
format: 1

probes:
  fetch_errors:
    value: target.status.conditions
    where:
      - any:
          - all: [{field: type, equals: Stalled}, {field: status, equals: "True"}]
          - all: [{field: type, in: [Accepted, GitPolling, Polled, Deployed]}, {field: status, equals: "False"}]
  fetch_messages:
    value: shared.fetch_errors | field("message") | unique | map("without_environment") | list
  fetch_error: {value: shared.fetch_messages | select | join("\n") | default("no message")}

  chart_error:
    holds: [{field: "[]", of: shared.fetch_messages, matches_cases_of: chart-fetch-failed}]
  host_key_error:
    holds: [{field: "[]", of: shared.fetch_messages, matches_cases_of: git-host-key-rejected}]
  ca_error:
    holds: [{field: "[]", of: shared.fetch_messages, matches_cases_of: repo-ca-untrusted}]
  git_login_error:
    holds:
      - any:
          - {field: "[]", of: shared.fetch_messages, explained_by: git-auth-failed}
          # A poll fetches no chart, whatever its URL looks like.
          - {condition: GitPolling, status: false, matches_cases_of: git-auth-failed}
  size_error:
    holds: [{field: "[]", of: shared.fetch_messages, matches_cases_of: bundle-too-large}]

  # As fleet.yaml or the HelmOp spells it, if the message does.
  quoted_chart_source:
    value: shared.fetch_error | capture('repo=(\\w+://\\S+)|(oci://[^\\s"\\\\]+)')
  chart_source:
    value: shared.quoted_chart_source or target.spec.helm.repo or target.spec.options.helm.repo
  quoted_url:
    value: shared.fetch_error | capture('((?:https?://|ssh://|git@)[^\\s"\\\\,]+)')
  chart_url:
    value: shared.chart_source or shared.quoted_url or target.spec.helm.chart or target.spec.options.helm.chart
  refusing_host:
    value: (shared.chart_url if shared.chart_error else target.spec.repo) | host | default("the server")
  # Without a name, Fleet uses the Secret gitcredential if there is one.
  git_secret:
    get: secrets
    namespace: "{{ target.metadata.namespace }}"
    name: "{{ target.spec.clientSecretName | default('gitcredential') }}"
    keys: true
  chart_secret_name:
    value: target.spec.helmSecretNameForPaths or target.spec.helmSecretName
    placeholder: HELM_SECRET

  # Before 0.10 the owner is a GitJob, which has the GitRepo's name.
  git_jobs:
    list: jobs.batch
    namespace: "{{ target.metadata.namespace }}"
    fields: {"metadata.ownerReferences[0].name": "{{ target.metadata.name }}"}
    where: [{field: "metadata.ownerReferences[0].kind", in: [GitRepo, GitJob]}]
  running_git_jobs:
    value: shared.git_jobs
    where: [{not: {condition: [Complete, Failed], status: true}}]
  polls_in_vain:
    holds:
      - {condition: GitPolling, status: false}
      - {field: status.lastPollingTriggered, newer_than: 1m}
  # A job that has only started already clears the errors, and counts as Current.
  fetch_recovered:
    holds:
      - none: shared.fetch_errors
      - any:
          - all: [{field: kind, equals: HelmOp}, {condition: Accepted, status: true}]
          - all:
              - {field: kind, equals: BundleDeployment}
              - {field: status.appliedDeploymentID, equals: "{{ target.spec.deploymentID }}"}
          - all:
              - {field: kind, equals: GitRepo}
              - {field: status.gitJobStatus, equals: Current}
              - {field: status.observedGeneration, equals: "{{ target.metadata.generation }}"}
              - expr: shared.repo_synced
              - none: shared.running_git_jobs

  # Some errors of the git job never reach the GitRepo. From 0.13 a message with a brace in it
  # becomes "Unknown error", and 0.9 replaces a failed job before anybody can read it.
  newest_git_job: {value: 'shared.git_jobs | sort(attribute="metadata.creationTimestamp") | last'}
  job_gives_no_cause:
    holds:
      - {field: kind, equals: GitRepo}
      - any: [{field: status.gitJobStatus, equals: Failed}, {condition: Stalled, status: true}]
      - {field: ., of: shared.fetch_error, matches: '^(no message|Unknown error|Job Failed\. failed: \d+/\d+)\s*$'}
  job_last_words:
    logs: job-name={{ shared.newest_git_job.metadata.name }}
    namespace: "{{ target.metadata.namespace }}"
    matches: 'level=(fatal|error)|"level":"(fatal|error)"|^(fatal|panic|Error): '
    since: 30d
  job_retries:
    logs: app=gitjob
    namespace: "{{ fleet.namespace }}"
    matches: Deleting failed job to trigger retry
    since: 10m
  # A new commit gives the job a new name.
  retried_job: {value: '" " ~ target.metadata.namespace ~ "/" ~ shared.newest_git_job.metadata.name ~ " due to"'}
  own_job_retries:
    value: shared.job_retries
    where: [{expr: shared.retried_job in item.text}]
  logged_line:
    first:
      - when:
          - {field: status.gitJobStatus, in: [InProgress, Failed]}
          - {field: version, of: fleet, version: "<0.10.0", if_unknown: false}
          - {some: shared.git_jobs, if_unknown: false}
          - {some: shared.own_job_retries, if_unknown: false}
        value: shared.own_job_retries[-1].text
      - when:
          - expr: shared.job_gives_no_cause
          - {some: shared.git_jobs, if_unknown: false}
          - {some: shared.job_last_words, if_unknown: false}
        value: shared.job_last_words[-1].text
  logged_quote:
    value: shared.logged_line | capture('"fleetErrorMessage":"(.*)","level"|level=fatal msg="(.*?)["\\s]*$')
  logged_error: {value: shared.logged_quote or shared.logged_line}
  logged_messages: {value: "[shared.logged_error] | select | list"}

  # These read both the status and that log.
  sync_error: {value: shared.logged_error or shared.fetch_error}
  about_chart:
    holds:
      - any: [{expr: shared.chart_error}, {field: ., of: shared.logged_error, is: set, matches_cases_of: chart-fetch-failed}]
  about_host_key:
    holds:
      - any: [{expr: shared.host_key_error}, {field: ., of: shared.logged_error, is: set, matches_cases_of: git-host-key-rejected}]
  about_ca:
    holds:
      - any: [{expr: shared.ca_error}, {field: ., of: shared.logged_error, is: set, matches_cases_of: repo-ca-untrusted}]
  about_git_login:
    holds:
      - any: [{expr: shared.git_login_error}, {field: ., of: shared.logged_error, is: set, explained_by: git-auth-failed}]
  about_size:
    holds:
      - any: [{expr: shared.size_error}, {field: ., of: shared.logged_error, is: set, matches_cases_of: bundle-too-large}]
  failing_chart_url:
    value: shared.chart_url or shared.logged_error | capture('\\b[a-z]+://[^\\s"\\\\,]+')
  failing_chart_host: {value: shared.failing_chart_url | host | default("the server")}
  failing_host:
    value: shared.failing_chart_host if shared.about_chart else shared.refusing_host
