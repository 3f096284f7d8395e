format: 1
id: gitrepo-secret-missing
title: A GitRepo names a Secret that does not exist
summary: |
  A GitRepo's Git and Helm credentials are Secrets in its own namespace, and Rancher's backups leave them out unless they are labelled. Without them no new commit is built. The GitRepo may show an authentication error, or look healthy.
versions: All. Before 0.15, Fleet may not notice that the Secret is back, and needs a forced sync.
cure: Label these Secrets resources.cattle.io/backup=true, or create them from a secret store.
sources:
  - https://github.com/rancher/backup-restore-operator/issues/163
  - https://github.com/rancher/fleet/issues/340
  - https://github.com/rancher/fleet/issues/1449
symptoms: [FailedValidatingSecret, error validating external secrets]
look_alikes:
  - {sign: The Secret exists and the Git server rejects it., runbook: git-auth-failed}
  - {sign: The Secret exists and the chart repository rejects it., runbook: chart-fetch-failed}
  - {sign: A Secret under helm.valuesFrom is missing. Those Secrets are on the downstream cluster.}
  - {sign: The Secret gitcredential is missing. That fallback is optional.}
target: gitrepos.fleet.cattle.io
stage: [fetched, built]
causes: [git-auth-failed, git-host-key-rejected, git-job-failed, chart-fetch-failed, gitrepo-not-syncing, controller-keeps-retrying]

message: shared.fetch_messages
cases:
  - id: secret-missing
    when: [{some: missing}]
    cause: The Secret {{ missing | listing }} was deleted, never created, or left out of a backup.
    do: Create the Secret in {{ target.metadata.namespace }}, and then force a sync.
  - id: lookup-failed
    matches: &lookup_failed '(?i)failed to look up \w*secret\w*.*not found'
    example: 'failed to look up helmSecretName, error: secrets "helm-login" not found'
    example_from: captured
    cause: A Secret was missing when Fleet last tried to sync.
    do: Make sure that the Secret exists, and then force a sync.
  - id: not-retried
    when: [{some: recreated}]
    cause: The Secret is back, but Fleet does not try the same commit again.
    do: Force a sync.

probes:
  restrictions:
    list: gitreporestrictions.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
    where: [{field: defaultClientSecretName, is: set}]
  git_name:
    value: target.spec.clientSecretName or default_git_name or ""
    placeholder: GIT_SECRET
  default_git_name:
    first: [{when: [{some: restrictions, if_unknown: false}], value: "restrictions[0].defaultClientSecretName"}]
  # Fleet ignores helmSecretName when there is one for paths.
  helm_name: {value: target.spec.helmSecretNameForPaths or target.spec.helmSecretName or "", placeholder: HELM_SECRET}
  oci_name: {value: target.spec.ociRegistrySecret or "", placeholder: OCI_SECRET}
  git_secret: {get: secrets, namespace: "{{ target.metadata.namespace }}", name: "{{ git_name }}"}
  helm_secret: {get: secrets, namespace: "{{ target.metadata.namespace }}", name: "{{ helm_name }}"}
  oci_secret: {get: secrets, namespace: "{{ target.metadata.namespace }}", name: "{{ oci_name }}"}
  missing_git: {value: git_name and not git_secret and git_name}
  missing_helm: {value: helm_name and not helm_secret and helm_name}
  missing_oci: {value: oci_name and not oci_secret and oci_name}
  missing: {value: "[missing_git, missing_helm, missing_oci] | select | unique | list", placeholder: SECRET}
  # A list of Secrets has no dates, so these are only read for a GitRepo that is behind.
  dated_git_secret: {get: secrets, keys: true, namespace: "{{ target.metadata.namespace }}", name: "{{ git_name }}"}
  dated_helm_secret: {get: secrets, keys: true, namespace: "{{ target.metadata.namespace }}", name: "{{ helm_name }}"}
  recreated:
    value: "[git_name and dated_git_secret, helm_name and dated_helm_secret] | select | list"
    where: [{age: "< 1d"}, {field: metadata.creationTimestamp, after: target.metadata.creationTimestamp}]
  complaints:
    value: target.status.conditions
    where: [{field: message, matches: *lookup_failed}]

detect:
  - where:
      - {field: metadata.deletionTimestamp, is: unset}
      - some: missing
    evidence: "{{ target | path }} needs {{ missing | count('Secret') }} that {{ target.metadata.namespace }} lacks: {{ missing | listing }}."
  # Fleet's own word counts where Secrets cannot be read, and after the Secret is back.
  - where:
      - {condition: [Accepted, Stalled, GitPolling], matches: *lookup_failed}
      - {field: metadata.deletionTimestamp, is: unset}
    confidence: likely
    evidence: "{{ target | path }} reports: {{ complaints[0].message | excerpt }}"
  # The failed attempt used up the commit, so no job follows when the Secret is back.
  - where:
      - {field: status.conditions, is: set}
      - {field: status.gitJobStatus, not_equals: InProgress}
      - {field: metadata.deletionTimestamp, is: unset}
      - any: [{some: shared.fetch_errors}, {not: {expr: shared.repo_synced}}]
      - {expr: recreated, if_unknown: false}
      - any:
          - all: [{none: shared.fetch_errors}, {field: status.commit, is: set}, {age: "> 2m"}]
          - all:
              - {age: "< 5m", of: "recreated[0]"}
              - some: shared.fetch_errors
              - {none: shared.fetch_errors, where: [{field: lastUpdateTime, after: "recreated[0].metadata.creationTimestamp"}]}
    confidence: likely
    evidence: >-
      The Secret {{ recreated[0].metadata.name }} was created
      {{ recreated[0].metadata.creationTimestamp | age }} ago, and {{ target | path }} has not synced since.

steps:
  - id: check-secrets
    title: Is a Secret missing?
    probe:
      that: [{some: missing}]
      present: {say: "Yes: {{ missing | listing }}, in {{ target.metadata.namespace }}."}
      absent: {say: Every Secret that the GitRepo names exists. It only needs a sync., goto: force-sync}
      unknown: {say: Could not check the Secrets. Make sure that they exist before you force a sync., goto: force-sync}
    teach: |
      Fleet polls without credentials when the Git Secret is missing, so the error is the same as for a wrong password. Check that the Secret exists, because the message does not tell you.
    quiz:
      question: After a restore, a GitRepo says "authentication required". What do you check first?
      answer: Whether its Secret is in the GitRepo's namespace
      why: Backups leave these Secrets out, and Fleet then tries without credentials.
      wrong:
        - answer: Whether the token in its Secret has now expired
          why: The error is the same, but there may be no token at all.
        - answer: Whether its Secret is on each downstream cluster
          why: Only the management cluster talks to Git.

  - id: recreate-secret
    title: Create the Secret again
    manual:
      do: |
        Restore {{ missing | listing }} from where you keep credentials, or use the commands below. They read each value from a file named after its key, so make sure that there is no newline after a name or password.
      also:
        - if: the name has a slash
          when: [{field: "[]", of: missing, matches: /}]
          do: A Secret's name cannot contain a slash. Remove the namespace from the name in the GitRepo instead.
        - if: the Git Secret is missing, and the URL uses https
          when: [{expr: missing_git}, &over-https {field: spec.repo, matches: '(?i)^https?://'}]
          commands:
            - "{{ kubectl }} create secret generic {{ git_name }} --type kubernetes.io/basic-auth --from-file username --from-file password"
        - if: the Git Secret is missing, and the URL uses SSH
          when: [{expr: missing_git}, {not: *over-https}]
          commands:
            - "{{ kubectl }} create secret generic {{ git_name }} --type kubernetes.io/ssh-auth --from-file ssh-privatekey --from-file known_hosts"
        - if: the Secret of spec.helmSecretNameForPaths is missing
          when: [&own-helm-secret {expr: missing_helm and helm_name != git_name}, {field: spec.helmSecretNameForPaths, is: set}]
          commands: ["{{ kubectl }} create secret generic {{ helm_name }} --from-file secrets-path.yaml"]
        - if: the Secret of spec.helmSecretName is missing
          when: [*own-helm-secret, {field: spec.helmSecretNameForPaths, is: unset}]
          commands: ["{{ kubectl }} create secret generic {{ helm_name }} --from-file username --from-file password"]
        - if: the Secret of spec.ociRegistrySecret is missing
          when: [{expr: missing_oci}]
          commands:
            - >-
              {{ kubectl }} create secret generic {{ oci_name }} --type fleet.cattle.io/bundle-oci-storage/v1alpha1
              --from-file reference --from-file username --from-file password
        - do: The label includes a Secret in future backups.
          commands:
            - "{{ kubectl }} label secret {% for name in missing %}{{ name }} {% endfor %}resources.cattle.io/backup=true"
    verify:
      within: 2m
      resolves: false
      stages:
        - see: Every Secret that the GitRepo names exists
          that: [{none: missing}]
    quiz:
      question: The Secret is missing. In which order do you act?
      answer: Create the Secret, then force a sync
      why: The failed attempt has already recorded the commit, so Fleet may not try again by itself.
      wrong:
        - answer: Force a sync, then create the Secret
          why: The sync fails without the Secret, and Fleet may not repeat it.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Create the Secret, then restart the agents
          why: Agents never talk to Git. It is the git job that must run again.

  - id: force-sync
    use: force-sync
    guards:
      - checks: no Secret is missing
        that: [{not: {expr: missing}, if_unknown: true}]
        otherwise: The Secret {{ missing | listing }} is still missing, so the sync would fail. Create it first.
    warnings:
      - when: [{some: missing}]
        say: The sync fails if a Secret is still missing.
