format: 1
id: git-host-key-rejected
title: Fleet does not trust the Git server's SSH host key
summary: |
  Before it logs in over SSH, Fleet compares the server's key with its known hosts. The server is not listed, or has another key than the listed one. A changed key is usually a rotation, but an impostor looks the same.
versions: All. From 0.13.0 unknown hosts are refused by default, so an upgrade can start it.
cure: Keep the keys of your own Git servers in each Secret's known_hosts, or from 0.15 in the chart value additionalKnownHosts. List a new key before the server uses it.
sources:
  - https://github.com/rancher/fleet/pull/3523
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/ssh/knownhosts.go
symptoms:
  - 'knownhosts: key (is unknown|mismatch)'
  - no known_hosts data was found
  - 'Host key verification failed|REMOTE HOST IDENTIFICATION HAS CHANGED'
look_alikes:
  - {sign: The handshake fails with "unable to authenticate"., runbook: git-auth-failed}
  - {sign: There is no matching host key type. The server offers only old algorithms., runbook: git-job-failed}
  - {sign: The URL is https and the error is x509., runbook: repo-ca-untrusted}
proven: {api_server: true}
target: gitrepos.fleet.cattle.io
causes: [git-job-failed, gitrepo-not-syncing, webhook-not-triggering]

probes:
  changed: {holds: [{field: ., of: shared.fetch_error, matches: 'key mismatch|HAS CHANGED|is revoked'}]}
  server: {value: 'shared.refusing_host | capture("^\\[?(?P<name>.+?)\\]?(?::(?P<port>\\d+))?$")'}
  entry:
    value: '"[" ~ server.name ~ "]:" ~ server.port if server.port and server.port != "22" else server.name'
  secret_name:
    value: >-
      target.spec.helmSecretName | default("HELM_SECRET") if shared.chart_error
      else target.spec.clientSecretName | default("gitcredential")

detect:
  where:
    - any: [{condition: Stalled, status: true}, {condition: [Accepted, GitPolling], status: false}]
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: shared.host_key_error
  evidence: "{{ target | path }} rejects the host key of {{ shared.refusing_host }}: {{ shared.fetch_error | excerpt }}"

steps:
  - id: check-change
    title: Has the key changed?
    probe:
      that: [{expr: changed}]
      present:
        say: >-
          Fleet knows another key for {{ entry }}. Ask the server's owner whether it was replaced.
          If it was not, stop here and treat this as a security incident.
      absent: {say: "The message does not say so. Fleet finds no usable entry for {{ entry }}."}
    teach: |
      On a port other than 22, the entry must be written [host]:port. An entry for the bare name does not count.
    quiz:
      question: The error is "key mismatch". Where do you get the new key?
      answer: From the server's owner or the provider's published list
      why: It has to come by a way that an impostor does not control.
      wrong:
        - {answer: "From ssh-keyscan, as it is", why: "That trusts whoever answers, which is what the check is there to prevent."}
        - {answer: Nowhere. I set insecureSkipHostKeyChecks, why: Fleet would then deploy from any impostor to every cluster.}

  - id: check-source
    title: Which list does Fleet use?
    when: [{not: {expr: shared.chart_error}}]
    probe:
      that: [{field: "keys[]", of: shared.git_secret, equals: known_hosts}]
      present: {say: "The key known_hosts in the Secret {{ secret_name }}. Fleet looks nowhere else."}
      absent: {say: "{{ secret_name }} has no known_hosts, so Fleet has at most its own list of the big providers."}
      unknown: {say: "The Secret {{ secret_name }} was not seen. If it has known_hosts, only that counts."}
    teach: |
      The two lists are not merged. A Secret's known_hosts hides the ConfigMap known-hosts.
    quiz:
      question: You add the right key to the ConfigMap known-hosts, and the error stays. Why?
      answer: The GitRepo's Secret has a known_hosts of its own
      why: Fleet reads the ConfigMap only when the Secret has none.
      wrong:
        - {answer: The deploy key is revoked, why: That error is "unable to authenticate". The host key is checked first.}
        - answer: It needs a forced sync
          why: The new job gets the same list from the Secret.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}

  - id: trust-key
    title: Add the key that you have checked
    manual:
      do: |
        Get the server's public host keys from its owner or its provider's documentation. Write them to the file known_hosts, one a line as below. The first command shows their fingerprints, for comparing.
        The second replaces the whole list in {{ secret_name }}. So also include every other server that this Secret is used for.
      snippet: |
        {{ entry }} KEY_TYPE PUBLIC_KEY
      commands:
        - ssh-keygen -l -f known_hosts
        - >-
          kubectl create secret generic {{ secret_name }} --from-file=known_hosts --dry-run=client -o json |
          kubectl --context {{ context }} -n {{ target.metadata.namespace }}
          patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin
    verify:
      within: 90s
      hold: 20s
      stages:
        - see: The key is accepted, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: force-sync

  - id: force-sync
    use: force-sync
    explain: Fleet has not recovered by itself. A failed job is not tried again, and the next poll may be far off.
    guards:
      - checks: the next poll would not do the same
        that: [{not: {expr: shared.polls_in_vain}}]
        otherwise: "Fleet has just tried again, and still fails: {{ shared.fetch_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The job has ended without an error, that: [{expr: shared.fetch_recovered}]}
