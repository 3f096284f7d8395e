# What went wrong while Fleet fetched a repository or a chart, for a GitRepo, a HelmOp or one of
# a HelmOp's BundleDeployments. The patterns stand together because they share words.
format: 1

probes:
  fetch_errors:
    value: target.status.conditions
    where:
      - any:
          - all: [{field: type, equals: Stalled}, {field: status, equals: "True"}]
          - all: [{field: type, in: [Accepted, GitPolling, Polled, Deployed]}, {field: status, equals: "False"}]
  # A job's message can be the end of its log, which starts with its environment. That is left out.
  fetch_error:
    value: >-
      shared.fetch_errors | field("message") | unique | join("\n")
      | capture_all('(?m)^(?!(?:Job Failed[^\n=]*\\d)?(?:[A-Z_][A-Z0-9_]*|[a-z]+_proxy)=).+')
      | join("\n") | default("no message")

  chart_error:
    holds:
      - some: shared.fetch_errors
        where:
          - field: message
            matches:
              - 'failed to (resolve URL of|add directory for chart|read helm repo)|loading directory \.chart/'
              - '(?i)helm chart download|downloading OCI chart|updating helm dependencies'
              - 'retrieving file from \\?"(\w+::|\w+://|git@)|bad response code: \d+|gzip: invalid header'
              - 'no chart (name|version) found|no URLs found for chart|could not find protocol handler'
              - 'could not get a chart version|helm options invalid|could not read Helm auth'
              - 'basic credential not found|helmRepoURLRegex is empty'
              - 'https?://\S+(/index\.yaml|\.tgz|/v2/\S+/(tags/list|manifests/))'
  host_key_error:
    holds:
      - some: shared.fetch_errors
        where:
          - field: message
            matches:
              - 'knownhosts: |no known_hosts data was found|unable to find any valid known_hosts file'
              - 'Host key verification failed|REMOTE HOST IDENTIFICATION HAS CHANGED|ssh: host key mismatch'
  ca_error:
    holds:
      - some: shared.fetch_errors
        where:
          - field: message
            matches:
              - 'x509: (certificate signed by unknown authority|failed to load system roots)'
              - 'SSL certificate problem: (self.signed|unable to get)|server certificate verification failed'
          - not: {field: message, matches: failed calling webhook}
  git_login_error:
    holds:
      - some: shared.fetch_errors
        where:
          - field: message
            matches:
              - '(?i)authentication (required|failed)|authorization failed|invalid auth method|HTTP Basic: Access denied'
              - 'unable to authenticate|Permission denied \(publickey|could not read (Username|Password)'
              - 'SSH private key file is required|error creating SSH agent|Load key .*: (invalid format|error in libcrypto)'
              - 'ssh: (no key found|this private key is passphrase protected|cannot decode encrypted private keys)'
              - 'The requested URL returned error: 40[13]|could not refresh installation id'
              - 'could not get latest commit from .* error code: 401'
          - any: [{field: type, equals: GitPolling}, {not: {expr: shared.chart_error or shared.host_key_error}}]
          - not: {field: message, matches: '(?i)proxy authentication required'}
  size_error:
    holds:
      - some: shared.fetch_errors
        where:
          - field: message
            matches: '(?i)request entity too large|etcdserver: request is too large|message larger than max'

  # As fleet.yaml or the HelmOp spells it, if the message does.
  chart_source:
    value: >-
      shared.fetch_error | capture('repo=(\\w+://\\S+)|(oci://[^\\s"\\\\]+)')
      or target.spec.helm.repo or target.spec.options.helm.repo
  chart_url:
    value: >-
      shared.chart_source
      or shared.fetch_error | capture('((?:https?://|ssh://|git@)[^\\s"\\\\,]+)')
      or target.spec.helm.chart or target.spec.options.helm.chart
  refusing_host:
    value: >-
      (shared.chart_url if shared.chart_error else target.spec.repo) | host | default("the server")
  # Without a name, Fleet uses the Secret gitcredential if there is one.
  git_secret:
    get: secrets
    namespace: "{{ target.metadata.namespace }}"
    name: "{{ target.spec.clientSecretName | default('gitcredential') }}"
    keys: true
  chart_secret_name:
    value: target.spec.helmSecretNameForPaths or target.spec.helmSecretName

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
