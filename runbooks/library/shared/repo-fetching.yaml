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
