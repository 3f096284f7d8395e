format: 1
id: git-auth-failed
title: The Git server refuses Fleet's credential
summary: |
  Fleet cannot log in to the Git server, so it sees no new commits. What is deployed keeps running. Usually a token has expired, a key was revoked, or the Secret is of the wrong type for the URL.
versions: All. Old versions quote git, and newer ones go-git.
cure: Use a read-only deploy key or a machine account, and renew its token before it expires.
sources:
  - https://github.com/rancher/fleet/issues/118
  - https://github.com/rancher/fleet/issues/238
  - https://github.com/rancher/dashboard/issues/5652
symptoms:
  - 'authentication required|authorization failed|invalid auth method'
  - 'ssh: unable to authenticate|Permission denied \(publickey'
  - 'could not read Username|HTTP Basic: Access denied'
  - 'SSH private key file is required|private key is passphrase protected|ssh: no key found'
look_alikes:
  - {sign: The Secret does not exist., runbook: gitrepo-secret-missing}
  - {sign: The handshake fails on knownhosts., runbook: git-host-key-rejected}
  - {sign: The 401 comes from a chart repository. That uses another Secret., runbook: chart-fetch-failed}
proven: {fleet: [0.13.0, 0.16.1]}
target: gitrepos.fleet.cattle.io
causes: [git-job-failed, gitrepo-not-syncing, webhook-not-triggering]

probes:
  over_ssh: {holds: [{not: {field: spec.repo, matches: '(?i)^https?://'}}]}
  wanted_type: {value: '"kubernetes.io/ssh-auth" if over_ssh else "kubernetes.io/basic-auth"'}
  github_app: {holds: [{field: "keys[]", of: shared.git_secret, equals: github_app_id}]}
  # A Secret's type cannot be changed, so the wrong one needs a new Secret.
  renewable:
    holds:
      - {field: spec.clientSecretName, is: set}
      - expr: shared.git_secret is not seen or shared.git_secret.type == wanted_type or github_app
  secret_name:
    value: >-
      target.spec.clientSecretName if renewable
      else target.metadata.name ~ ("-ssh-auth" if over_ssh else "-basic-auth")

detect:
  where:
    - any: [{condition: Stalled, status: true}, {condition: GitPolling, status: false}]
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: shared.git_login_error
  evidence: "{{ target | path }} cannot log in to {{ target.spec.repo | host }}: {{ shared.fetch_error | excerpt }}"

steps:
  - id: check-secret
    title: Does the Secret exist?
    when: [{field: spec.clientSecretName, is: set}]
    probe:
      that: [{some: shared.git_secret}]
      present: {say: "Yes: {{ shared.git_secret | path }}."}
      absent:
        say: "No. Without {{ target.spec.clientSecretName }}, Fleet tries to read the repository anonymously."
        handover: {runbook: gitrepo-secret-missing}
      unknown: {say: The Secret was not seen. A missing one gives the same message.}

  - id: check-type
    title: Does the Secret suit the URL?
    probe:
      that: [{some: shared.git_secret}, {expr: shared.git_secret.type == wanted_type or github_app}]
      present:
        say: >-
          Yes, so the fault is in its content.
          {% if over_ssh %}The key may be revoked, damaged or locked with a passphrase.{% else %}The
          credential may have expired, or lost its right to this repository.{% endif %}
      absent:
        say: >-
          No. This URL needs a Secret of type {{ wanted_type }}, and
          {% if shared.git_secret %}{{ shared.git_secret.metadata.name }} is {{ shared.git_secret.type }}{% else %}the GitRepo names none{% endif %}.
      unknown: {say: "Its type was not seen. This URL needs {{ wanted_type }}."}
    teach: |
      Fleet picks the way to log in from the Secret's type. The right keys in a Secret of type Opaque are ignored.
    quiz:
      question: The URL starts with https, and the Secret holds a valid SSH key. What happens?
      answer: The login fails
      why: An https URL needs a user name and a token, in a Secret of type kubernetes.io/basic-auth.
      wrong:
        - {answer: Fleet switches to SSH, why: The URL alone decides the protocol.}
        - {answer: It works once known_hosts is added, why: "Host keys identify the server, and only over SSH."}

  - id: replace-credential
    title: Replace the credential
    manual:
      do: |
        {% if renewable and github_app is seen and github_app %}
        {{ secret_name }} holds a GitHub App. Check that the app is installed for this repository, or save a new private key of it in a file named github_app_private_key.
        {% elif over_ssh %}
        Make a key without a passphrase in a file named ssh-privatekey. Give its public half read access to the repository on {{ target.spec.repo | host }}.
        {% else %}
        Get a token from {{ target.spec.repo | host }} that can read the repository. Save it in a file named password, with no newline at the end. Replace USER with its account.
        {% endif %}
        {% if renewable %}The command keeps the Secret's other keys, and other GitRepos that use it get the new credential too.{% else %}The commands make a new Secret and point the GitRepo at it.{% endif %} Delete the file afterwards.
      commands:
        - >-
          kubectl --context {{ context }} -n {{ target.metadata.namespace }} create secret generic {{ secret_name }}
          {% if renewable and github_app is seen and github_app %}--from-file=github_app_private_key{% elif over_ssh
          %}--type=kubernetes.io/ssh-auth --from-file=ssh-privatekey{% else
          %}--type=kubernetes.io/basic-auth --from-literal=username=USER --from-file=password{% endif %}{% if renewable %}
          --dry-run=client -o json | kubectl --context {{ context }} -n {{ target.metadata.namespace }}
          patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin{% endif %}
        - >-
          {% if not renewable %}kubectl --context {{ context }} -n {{ target.metadata.namespace }}
          patch gitrepos.fleet.cattle.io {{ target.metadata.name }} --type=merge
          -p {{ {"spec": {"clientSecretName": secret_name} } | to_json }}{% endif %}
    verify:
      within: 90s
      hold: 20s
      stages:
        - see: The login works, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: force-sync
    teach: |
      Each poll reads the Secret afresh, so nothing needs a restart. Only a job that has already failed needs a forced sync.
    quiz:
      question: The token of a repository has expired. What do you do?
      answer: Put a new token in its Secret, and wait for the next poll
      why: The poll then finds the newest commit and starts a job.
      wrong:
        - answer: Force a sync
          why: The new job uses the same expired token.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Write the token into spec.repo
          why: Everyone who can read the GitRepo, its events or its job would have it.

  - id: force-sync
    use: force-sync
    explain: Fleet has not recovered by itself. A failed job is not tried again, and the next poll may be far off.
    guards:
      - checks: the next poll would not do the same
        that: [{not: {expr: shared.polls_in_vain}}]
        otherwise: "Fleet has just tried again, and is still refused: {{ shared.fetch_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The job has ended without an error, that: [{expr: shared.fetch_recovered}]}
replaces: true
