format: 1
id: git-auth-failed
title: The Git server rejects Fleet's credential
summary: |
  Fleet cannot log in to the Git server, so it sees no new commits. What is deployed keeps running. Usually a token has expired, a key was revoked, or the Secret is of the wrong type for the URL.
versions: All. Old versions show the errors of git, and newer ones those of go-git.
cure: Use a read-only deploy key or a machine account, and renew its token before it expires.
sources:
  - https://github.com/rancher/fleet/issues/118
  - https://github.com/rancher/fleet/issues/238
  - https://github.com/rancher/dashboard/issues/5652
look_alikes:
  - {sign: The Secret does not exist., runbook: gitrepo-secret-missing}
  - {sign: The handshake fails on knownhosts., runbook: git-host-key-rejected}
  - {sign: The 401 comes from a chart repository. That uses another Secret., runbook: chart-fetch-failed}
target: gitrepos.fleet.cattle.io
stage: [fetched, built]
causes: [git-job-failed, gitrepo-not-syncing, webhook-not-triggering]

message: [shared.fetch_messages, shared.logged_messages]
cases_after: [chart-fetch-failed, git-host-key-rejected]
cases:
  - id: key-unusable
    matches:
      - 'Load key .*: (invalid format|error in libcrypto)'
      - 'ssh: (no key found|this private key is passphrase protected|cannot decode encrypted private keys)'
    example: ['ssh: this private key is passphrase protected', 'ssh: no key found']
    example_from: [source, captured]
    cause: Fleet cannot read the SSH key. It is damaged, locked with a passphrase, or the public half of the pair.
    do: Put a private key without a passphrase into the GitRepo's Secret.
  - id: no-credential-for-url
    matches: invalid auth method|SSH private key file is required|error creating SSH agent|could not read (Username|Password)
    example:
      - invalid auth method
      - "exit status 128, detail: fatal: could not read Username for 'https://git.example.com': terminal prompts disabled"
    example_from: [source, source]
    cause: Fleet has no credential of the type that this URL needs.
    do: Set spec.clientSecretName to a Secret of type {{ wanted_type }}.
  - id: key-rejected
    matches: unable to authenticate|Permission denied \(publickey
    example: 'ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey]'
    example_from: source
    cause: "{{ target.spec.repo | host }} does not accept the SSH key."
    do: Give the key read access to the repository, or replace the key.
  - id: app-id-not-a-number
    matches: 'github-app (installation )?id is not numeric'
    example: 'github-app id is not numeric: strconv.ParseInt: parsing "Iv1.8a61": invalid syntax'
    example_from: captured
    cause: An ID in the GitHub App's Secret is not a plain number. It may be the app's client ID, or end in a newline.
    do: Put the App ID under github_app_id, and the number at the end of the installation's URL under github_app_installation_id.
  - id: app-key-unusable
    matches: 'githubapp: (pem decode failed|unsupported key type|invalid RSA key)'
    example: 'could not authenticate as GitHub App installation: githubapp: pem decode failed for app 7'
    example_from: captured
    cause: github_app_private_key in the Secret is not an RSA key in PEM form. It may be the app's client secret, or have lost its line breaks.
    do: Put the app's .pem file under that key, exactly as GitHub made it.
  - id: app-on-other-host
    matches: &no-app-token could not refresh installation id
    when: [{field: spec.repo, matches: '\.ghe\.com[:/]'}]
    fleet: ">=0.14.0,<0.15.0"
    example: &no-app-token-example "could not refresh installation id 41's token: received non 2xx response status \"401 Unauthorized\""
    example_from: source
    cause: This Fleet always asks github.com for a GitHub App's token, and the app is on {{ target.spec.repo | host }}. Its key may be right.
    bug: https://github.com/rancher/fleet/pull/4603
    fixed_in: 0.15.0
    do: Until you upgrade, put an access token into a new Secret of type kubernetes.io/basic-auth, and name it in spec.clientSecretName.
  - id: app-rejected
    matches: *no-app-token
    example: *no-app-token-example
    example_from: source
    cause: GitHub does not give the GitHub App a token.
    do: Check that the app is installed for this repository, or replace its private key.
  - id: secret-of-wrong-type
    matches: &refused
      - &forbidden authorization failed
      - 'authentication (required|failed)|HTTP Basic: Access denied'
      - 'The requested URL returned error: 40[13]|could not get latest commit from .* error code: 401'
    unless: &not-the-login proxy authentication required|rate limit|fetching submodule
    when: [{some: shared.git_secret}, {expr: shared.git_secret.type != wanted_type and not github_app}]
    example: &refused-example 'authentication required: Invalid username or password'
    example_from: captured
    cause: The GitRepo's Secret is not of type {{ wanted_type }}, so Fleet ignores it and sends no login. The password may be right.
    do: Create a new Secret of type {{ wanted_type }}, because a type cannot be changed. Put its name in spec.clientSecretName.
  - id: token-without-username
    matches: *refused
    unless: *not-the-login
    when:
      - {field: "keys[]", of: shared.git_secret, equals: password}
      - not: {field: "keys[]", of: shared.git_secret, equals: username}
    fleet: "<0.13.4"
    example: *refused-example
    example_from: captured
    cause: The GitRepo's Secret has a password and no username, so this Fleet clones with no login at all. The token may be right.
    bug: https://github.com/rancher/fleet/pull/4139
    fixed_in: [0.13.4, 0.14.0]
    do: Add the key username to the Secret, with the user name that the Git server wants for tokens.
  - id: default-secret-ignored
    matches: *refused
    unless: *not-the-login
    when: [{field: spec.clientSecretName, is: unset}, {some: default_secrets}]
    fleet: [">=0.10.1,<0.10.6", "==0.11.0"]
    example: *refused-example
    example_from: captured
    cause: A GitRepoRestriction names a default Git Secret, but this Fleet does not apply the defaults of restrictions.
    bug: https://github.com/rancher/fleet/pull/3056
    fixed_in: [0.10.6, 0.11.1, 0.12.0]
    do: >-
      Copy the restriction's defaultClientSecretName into spec.clientSecretName. If it has a defaultServiceAccount, copy
      that into spec.serviceAccount in the same edit, or the Bundles are deployed with the agent's full rights.
    commands: ["{{ kubectl }} get gitreporestrictions.fleet.cattle.io -o yaml"]
  - id: no-login-set
    matches: *refused
    unless: *not-the-login
    when: [{field: spec.clientSecretName, is: unset}, {not: {field: spec.repo, matches: "@"}}, {none: shared.git_secret}]
    example: *refused-example
    example_from: captured
    cause: The GitRepo names no Secret, and {{ target.spec.repo | host }} wants a login. Some servers also ask for one if the URL is misspelt.
    do: Check spec.repo. If the repository is private, put a token into a Secret of type {{ wanted_type }}, and name it in spec.clientSecretName.
  - id: access-denied
    matches: [*forbidden, 'requested URL returned error: 403']
    unless: *not-the-login
    example: 'authorization failed: Write access to repository not granted.'
    example_from: captured
    cause: "{{ target.spec.repo | host }} answers 403. That is usually a missing permission, and not a wrong password."
    do: >-
      Give the token read access to this repository's contents, and approve it for single sign-on if the organization
      uses that. Also check whether the server allows the management cluster's IP address.
  - id: login-rejected
    matches: *refused
    unless: *not-the-login
    example: *refused-example
    example_from: captured
    cause: "{{ target.spec.repo | host }} does not accept the login, or Fleet sends none."
    do: Put a token that can read the repository into the GitRepo's Secret.

probes:
  default_secrets:
    list: gitreporestrictions.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
    where: [{field: defaultClientSecretName, is: set}]
  over_ssh: {holds: [{not: {field: spec.repo, matches: '(?i)^https?://'}}]}
  wanted_type: {value: '"kubernetes.io/ssh-auth" if over_ssh else "kubernetes.io/basic-auth"', placeholder: SECRET_TYPE}
  github_app: {holds: [{field: "keys[]", of: shared.git_secret, equals: github_app_id}]}
  # A Secret's type cannot be changed, so the wrong one needs a new Secret.
  renewable:
    holds:
      - {field: spec.clientSecretName, is: set}
      - expr: shared.git_secret is not seen or shared.git_secret.type == wanted_type or github_app
  new_secret_name: {value: 'target.metadata.name ~ ("-ssh-auth" if over_ssh else "-basic-auth")'}
  secret_name: {value: target.spec.clientSecretName if renewable else new_secret_name, placeholder: SECRET}
  renew_app:
    holds: [{expr: renewable}, {expr: github_app, if_unknown: false}]

detect:
  where:
    - any: [{condition: Stalled, status: true}, {condition: GitPolling, status: false}, {expr: shared.logged_error}]
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: shared.about_git_login
  evidence: "{{ target | path }} cannot log in to {{ target.spec.repo | host }}: {{ shared.sync_error | excerpt }}"

steps:
  - id: check-secret
    title: Does the Secret exist?
    if: spec.clientSecretName is set
    when: [{field: spec.clientSecretName, is: set}]
    probe:
      that: [{some: shared.git_secret}]
      present: {say: "Yes: {{ shared.git_secret | path }}."}
      absent:
        say: "No. Without {{ target.spec.clientSecretName }}, Fleet tries to read the repository anonymously."
        handover: {runbook: gitrepo-secret-missing}
      unknown: {say: Could not check the Secret. A missing Secret causes the same error.}

  - id: check-type
    title: Does the Secret's type match the URL?
    probe:
      that: [{some: shared.git_secret}, {expr: shared.git_secret.type == wanted_type or github_app}]
      present:
        say: >-
          Yes, so the problem is the Secret's content.
          {% if over_ssh %}The key may be revoked, damaged or locked with a passphrase.{% else %}The
          credential may have expired, or lost access to this repository.{% endif %}
      absent:
        say: >-
          No. This URL needs a Secret of type {{ wanted_type }}, and
          {% if shared.git_secret %}{{ shared.git_secret.metadata.name }} is {{ shared.git_secret.type }}{% else %}the GitRepo names none{% endif %}.
      unknown: {say: "Could not check the Secret's type. This URL needs {{ wanted_type }}."}
    teach: |
      Fleet chooses the login method from the Secret's type. The right keys in a Secret of type Opaque are ignored.
    quiz:
      question: The URL starts with https, and the Secret holds a valid SSH key. What happens?
      answer: Fleet cannot log in with that key
      why: An https URL needs a user name and a token, in a Secret of type kubernetes.io/basic-auth.
      wrong:
        - answer: Fleet switches to SSH for the clone
          why: The URL alone decides the protocol.
        - answer: Fleet asks for a known_hosts entry
          why: Host keys identify the server, and only over SSH.

  - id: replace-credential
    title: Replace the credential
    manual:
      either:
        - if: the Secret holds a GitHub App
          when: [{expr: renew_app}]
          do: >-
            {{ secret_name }} holds a GitHub App. Check that the app is installed for this repository, or save a new
            private key of the app in a file named github_app_private_key.
          commands:
            - >-
              {{ kubectl }} create secret generic {{ secret_name }} --from-file=github_app_private_key --dry-run=client -o json
              | {{ kubectl }} patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin
        - if: the URL uses SSH
          when: [{expr: over_ssh}]
          do: >-
            Create a key without a passphrase in a file named ssh-privatekey. Give its public key read access to the
            repository on {{ target.spec.repo | host }}.
          commands:
            - >-
              {{ kubectl }} create secret generic {{ secret_name }} --type=kubernetes.io/ssh-auth --from-file=ssh-privatekey
              {%- if renewable %} --dry-run=client -o json
              | {{ kubectl }} patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin{% endif %}
        - do: >-
            Get a token from {{ target.spec.repo | host }} that can read the repository. Save it in a file named
            password, with no newline at the end. Replace USER with the token's user name.
          commands:
            - >-
              {{ kubectl }} create secret generic {{ secret_name }} --type=kubernetes.io/basic-auth
              --from-literal=username=USER --from-file=password
              {%- if renewable %} --dry-run=client -o json
              | {{ kubectl }} patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin{% endif %}
      also:
        - if: the GitRepo has a Secret of the right type
          when: [{expr: renewable}]
          do: >-
            The command patches that Secret. It keeps the Secret's other keys, and other GitRepos that use it get the
            new credential too. Delete the file afterwards.
        - if: the GitRepo has no Secret of the right type
          when: [{not: {expr: renewable}}]
          do: The commands create a new Secret and set it in the GitRepo. Delete the file afterwards.
          commands:
            - >-
              {{ kubectl }} patch gitrepos.fleet.cattle.io {{ target.metadata.name }} --type=merge
              -p {{ {"spec": {"clientSecretName": secret_name} } | to_json }}
    verify:
      within: 90s
      hold: 20s
      stages:
        - see: The login works, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: force-sync
    teach: |
      Each poll reads the Secret again, so nothing needs a restart. Only a job that has already failed needs a forced sync.
    quiz:
      question: The token of a repository has expired. What do you do?
      answer: Put a new token into its Secret, and wait for a poll
      why: The poll then finds the newest commit and starts a job.
      wrong:
        - answer: Force a sync, so that Fleet logs in to Git again
          why: The new job uses the same expired token.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Put a new token into spec.repo, and wait for a poll
          why: Everyone who can read the GitRepo, its events or its job would have it.

  - id: force-sync
    use: force-sync
    explain: Fleet has not recovered by itself. It does not retry a failed job, and the next poll may be a long time from now.
    guards:
      - checks: Fleet has not just polled and failed
        that: [{not: {expr: shared.polls_in_vain}}]
        otherwise: "Fleet has just tried again, and the login still fails: {{ shared.sync_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
