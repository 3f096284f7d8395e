format: 1
id: git-host-key-rejected
title: Fleet does not trust the Git server's SSH host key
summary: |
  Before it logs in over SSH, Fleet compares the server's key with its known hosts. The server is not listed, or its key differs from the listed one. A changed key is usually a rotation, but an attack looks the same.
versions: All. From 0.13.0 unknown hosts are rejected by default, so an upgrade can cause this error.
cure: Keep the keys of your own Git servers in each Secret's known_hosts, or in the chart value additionalKnownHosts (from 0.11.13, 0.12.13, 0.13.9 and 0.14.4). List a new key before the server uses it.
sources:
  - https://github.com/rancher/fleet/pull/3523
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/ssh/knownhosts.go
look_alikes:
  - {sign: The handshake fails with "unable to authenticate"., runbook: git-auth-failed}
  - {sign: There is no matching host key type. The server offers only old algorithms., runbook: git-job-failed}
  - {sign: The URL is https and the error is x509., runbook: repo-ca-untrusted}
target: gitrepos.fleet.cattle.io
stage: [fetched, built]
causes: [git-job-failed, gitrepo-not-syncing, webhook-not-triggering]

message: [shared.fetch_messages, shared.logged_messages]
cases:
  - id: key-changed
    matches: 'knownhosts: key (mismatch|is revoked)|ssh: host key mismatch|REMOTE HOST IDENTIFICATION HAS CHANGED'
    example: 'ssh: handshake failed: knownhosts: key mismatch'
    example_from: source
    cause: The key of {{ entry }} differs from the one that Fleet knows.
    do: Ask the server's owner whether the key was replaced, before you trust the new one.
  - id: list-malformed
    matches: 'knownhosts: \S+:(?P<line>\d+): '
    example: 'knownhosts: /tmp/known_hosts1:1: illegal base64 data at input byte 6'
    example_from: captured
    cause: Line {{ match.line }} of Fleet's known_hosts is not a host key, and one bad line makes the whole list unusable.
    do: Write each line as HOST KEY_TYPE PUBLIC_KEY, with no line break inside the key. A fingerprint that starts with SHA256 is not the key.
  - id: key-unknown
    matches:
      - 'knownhosts: |no known_hosts data was found|unable to find any valid known_hosts file'
      - Host key verification failed
    example: 'ssh: handshake failed: knownhosts: key is unknown'
    example_from: source
    cause: Fleet has no usable host key for {{ entry }}.
    do: Get the key from the server's owner, and add it to known_hosts.

probes:
  server: {value: 'shared.failing_host | capture("^\\[?(?P<name>.+?)\\]?(?::(?P<port>\\d+))?$")'}
  entry:
    value: '"[" ~ server.name ~ "]:" ~ server.port if server.port and server.port != "22" else server.name'
    placeholder: HOST
  # The job has one list for Git and for charts. Fleet never reads it from the Helm Secret.
  secret_name: {value: target.spec.clientSecretName | default("gitcredential"), placeholder: SECRET}
  no_secret:
    holds: [{field: spec.clientSecretName, is: unset}, {none: shared.git_secret, if_unknown: false}]

detect:
  where:
    - any: [{condition: Stalled, status: true}, {condition: [Accepted, GitPolling], status: false}, {expr: shared.logged_error}]
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: shared.about_host_key
  evidence: "{{ target | path }} rejects the host key of {{ shared.failing_host }}: {{ shared.sync_error | excerpt }}"

steps:
  - id: check-change
    title: Has the key changed?
    probe:
      that: [{field: "[]", of: shared.fetch_messages + shared.logged_messages, matches_cases_of: git-host-key-rejected/key-changed}]
      present:
        say: >-
          Fleet has a different key for {{ entry }}. Ask the server's owner whether it was replaced.
          If it was not, stop here and treat this as a security incident.
      absent: {say: "The message does not say so. Fleet finds no usable entry for {{ entry }}."}
    teach: |
      On a port other than 22, the entry must be written [host]:port. An entry for the bare name does not count.
    quiz:
      question: The error is "key mismatch". Where do you get the new key?
      answer: From the people who run the Git server
      why: It must come from a source that an attacker does not control.
      wrong:
        - answer: From ssh-keyscan, run against that server
          why: That trusts whichever server answers, which the host key check should prevent.
        - answer: From the known_hosts file of your laptop
          why: Your laptop probably accepted whichever key it was first shown, so that proves nothing.

  - id: check-source
    title: Which known_hosts list does Fleet use?
    probe:
      that: [{field: "keys[]", of: shared.git_secret, equals: known_hosts}]
      present: {say: "Fleet uses only the key known_hosts in the Secret {{ secret_name }}."}
      absent: {say: "{{ secret_name }} has no known_hosts, so Fleet has at most its own list of the large Git providers."}
      unknown: {say: "Could not check the Secret {{ secret_name }}. If it has known_hosts, Fleet uses only that list."}
    teach: |
      The two lists are not merged. A Secret's known_hosts overrides the ConfigMap known-hosts.
    quiz:
      question: You add the right key to the ConfigMap known-hosts, and the error stays. Why?
      answer: The GitRepo's Secret has its own known_hosts
      why: Fleet reads the ConfigMap only when the Secret has none.
      wrong:
        - answer: The server has also revoked the deploy key
          why: That error is "unable to authenticate". The host key is checked first.
        - answer: Fleet reads the list only after a forced sync
          why: The new job gets the same list from the Secret.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}

  - id: trust-key-everywhere
    title: Add the verified host key to Fleet's own list
    if: the GitRepo has no Git Secret
    when: [{expr: no_secret}]
    manual:
      do: |
        This GitRepo has no Git Secret. Get the server's public host keys from its owner or its provider's documentation, and add them as below to {{ shared.chart_values_home }}. Every GitRepo without a list of its own then trusts them. {{ shared.chart_values_reach }}
        The value exists from Fleet 0.11.13, 0.12.13, 0.13.9 and 0.14.4. Before that, add the line to the ConfigMap {{ fleet.namespace }}/known-hosts if there is one, and again after each upgrade.
      snippet: |
        additionalKnownHosts:
          - {{ (entry ~ " KEY_TYPE PUBLIC_KEY") | to_json }}
    verify: &accepted
      within: 90s
      hold: 20s
      stages:
        - see: The key is accepted, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: force-sync

  - id: trust-key
    title: Add the verified host key
    manual:
      do: |
        The first command saves the current list of {{ secret_name }} as the file known_hosts, so do not run it in ~/.ssh. Get the server's public host keys from its owner or its provider's documentation, and put them in that file as below, instead of any old ones. The second command shows their fingerprints, so that you can compare them.
        The third command replaces the whole list, for every GitRepo that uses {{ secret_name }}, and they then ignore Fleet's own list. So the file must list each Git and chart server that they reach over SSH.
      snippet: |
        {{ entry }} KEY_TYPE PUBLIC_KEY
      commands:
        - >-
          {{ kubectl }} get secret {{ secret_name }}
          -o 'jsonpath={.data.known_hosts}' | base64 -d > known_hosts
        - ssh-keygen -l -f known_hosts
        - >-
          kubectl --context {{ context }} create secret generic {{ secret_name }} --from-file=known_hosts --dry-run=client -o json |
          {{ kubectl }}
          patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin
    verify: *accepted
    then: end
    otherwise: force-sync

  - id: force-sync
    use: force-sync
    explain: Fleet has not recovered by itself. It does not retry a failed job, and the next poll may be a long time from now.
    guards:
      - checks: Fleet has not just polled and failed
        that: [{not: {expr: shared.polls_in_vain}}]
        otherwise: "Fleet has just tried again, and still fails: {{ shared.sync_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
