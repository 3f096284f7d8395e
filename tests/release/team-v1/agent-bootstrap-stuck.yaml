format: 1
id: agent-bootstrap-stuck
title: An agent cannot register, because its bootstrap token is refused
summary: |
  A new agent gets a bootstrap token that lives for 12 hours, and trades it for a credential of its own. If the token expires first, nothing replaces it, and the agent is refused once a minute for ever. Its pod can look healthy all the while.
versions: All. On 0.10 and 0.11 the error is in the init container fleet-agent-register.
cure: Find out what kept the agent from starting for 12 hours, such as a cluster that was off or an image that could not be pulled.
sources: [https://github.com/rancher/fleet/issues/3260]
symptoms:
  - 'cannot create clusterregistration on management cluster.*Unauthorized'
  - 'Failed to register agent.*(Unauthorized|provide credentials)'
  - Cannot find fleet-agent secret
look_alikes:
  - {sign: The same line ends in an x509 error., runbook: agent-tls-untrusted}
  - {sign: "It ends in a timeout, a refused connection or an unknown host.", runbook: agent-cannot-reach-manager}
  - {sign: The agent waits for a secret. Its token was accepted., runbook: cluster-namespace-missing}
  - {sign: The bootstrap Secret is not found., runbook: restore-agents-disconnected}
  - {sign: The bootstrap Secret is a minute or two old. That is a normal registration.}
proven: {fleet: [0.13.0, 0.16.1]}
target: clusters.fleet.cattle.io
causes: [cluster-offline, stale-cluster-registrations]
after: [cluster-namespace-missing, cluster-agent-wrong-image, gitrepo-status-shape]

probes:
  attempts:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    matches: '(?i)failed to register agent|Waiting for secret|cannot create clusterregistration'
  # Only the latest attempt counts: an earlier one may have failed for another reason.
  refused:
    holds:
      - {field: text, of: "attempts[-1]", matches: 'Unauthorized|asked for the client to provide credentials'}
      - {not: {field: text, of: "attempts[-1]", matches: 'fleet-agent-bootstrap" not found'}}
  unregistered:
    holds: [{some: shared.agent_bootstrap}, {none: shared.agent_credential}]

detect:
  - where:
      - expr: shared.agent_silent
      - &deployed
        any:
          - {field: spec.kubeConfigSecret, is: unset}
          - {not: {field: status.agentDeployedGeneration, is: absent}}
          - {field: status.agent.lastSeen, is: set}
    confirm: [{expr: unregistered}, {expr: refused}]
    if_named: [{field: status.agent.lastSeen, is: unset}]
    evidence: &evidence "The agent of {{ target | path }} {{ shared.last_check_in }}."
    confirmed: &confirmed
      - "In {{ agent.namespace }}, the Secret fleet-agent-bootstrap exists and fleet-agent does not."
      - "{{ attempts[-1].container }} logs: {{ attempts[-1].text | excerpt }}"
  # A token that is still refused after minutes is stuck, however lately the old agent was seen.
  - where: [{expr: shared.agent_silent}, *deployed]
    confirm: [{expr: unregistered}, {expr: refused}, {field: time, of: "attempts[0]", older_than: 2m}]
    confirm_suffices: true
    evidence: *evidence
    confirmed: *confirmed
  # Most dumps of a cluster have its logs and no Secrets.
  - where: [{expr: shared.agent_silent}, *deployed]
    confirm: [{expr: refused}, {expr: unregistered is not seen}]
    confidence: likely
    evidence: *evidence
    confirmed: "The agent logs: {{ attempts[-1].text | excerpt }}"

steps:
  - id: check-secrets
    title: Has the agent traded in its token?
    explain: |
      A registered agent has the Secret fleet-agent and no bootstrap Secret. The other way round, it never got past its first request.
    probe:
      that: [{expr: unregistered}]
      present: {say: "No. Only fleet-agent-bootstrap exists in {{ agent.namespace }}."}
      absent: {say: The agent is not waiting on a bootstrap Secret any more., end: could-not-tell}
      unknown: {say: The agent's Secrets were not seen.}
    teach: |
      Only the names of these Secrets matter. You never need to read a token to make this diagnosis.
    quiz:
      question: Which Secrets does a registered agent have in its namespace?
      answer: fleet-agent only
      why: The agent deletes the bootstrap Secret as soon as it has a credential of its own.
      wrong:
        - {answer: Both, why: Both exist only for a moment at the end of a registration.}
        - {answer: fleet-agent-bootstrap only, why: That is an agent that has not registered yet.}

  - id: check-log
    title: Why is the registration refused?
    probe:
      that: [{expr: refused}]
      present: {say: "The management cluster refuses it. The agent logs: {{ attempts[-1].text | excerpt }}"}
      absent:
        say: The latest attempt did not end in Unauthorized, so a new token would not help. Run triage again.
        end: could-not-tell
      unknown: {say: The agent's log was not seen. A network or certificate fault would look the same from here.}
    teach: |
      Many faults share the words "Failed to register agent". The cause is at the end of the line.

  - id: force-redeploy
    use: redeploy-agent
    guards:
      - checks: Fleet can install this agent
        that: [{field: spec.kubeConfigSecret, is: set}]
        otherwise: >-
          {{ target | path }} registered itself, so Fleet cannot reach it and a redeploy would do
          nothing. Give it a new token by hand.
        goto: new-token
    then: end

  - id: new-token
    title: Give the agent a new token
    manual:
      do: |
        Create the token below, save its values, and upgrade the agent's Helm release with them. Fill in any word in capitals. Keep the clientID: another one registers a second Cluster. Delete rejoin-values.yaml afterwards, as it holds the token.
        {{ shared.warning_if_a_reconnect_would_uninstall }}
      snippet: |
        apiVersion: fleet.cattle.io/v1alpha1
        kind: ClusterRegistrationToken
        metadata:
          name: {{ ("rejoin-" ~ target.metadata.name) | to_yaml }}
          namespace: {{ target.metadata.namespace | to_yaml }}
        spec:
          ttl: 1h
      commands:
        - >-
          kubectl --context {{ context }} -n {{ target.metadata.namespace }} get secret
          {{ "rejoin-" ~ target.metadata.name }} -o 'jsonpath={.data.values}' | (umask 077; base64 -d > rejoin-values.yaml)
        - >-
          helm --kube-context {{ agent.context if agent.context is seen else "DOWNSTREAM" }} -n {{ agent.namespace }}
          upgrade fleet-agent fleet/fleet-agent --version {{ fleet.version if fleet.version is seen else "VERSION" }}
          --reuse-values --values rejoin-values.yaml
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      stages:
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
replaces: true
