format: 1
id: agent-bootstrap-stuck
title: An agent cannot register, because its bootstrap token is rejected
summary: |
  A new agent gets a bootstrap token that is valid for 12 hours, and uses it to get its own credential. If the token expires first, Fleet does not replace it. Registration then fails once a minute, forever. The agent's pod can still look healthy.
versions: All. On 0.10 and 0.11 the error is in the init container fleet-agent-register.
cure: Find out what kept the agent from starting for 12 hours, such as a cluster that was off or an image that could not be pulled.
sources: [https://github.com/rancher/fleet/issues/3260]
symptoms: [Cannot find fleet-agent secret]
look_alikes:
  - {sign: The same log line ends in an x509 error., runbook: agent-tls-untrusted}
  - {sign: "The log line ends in a timeout, a refused connection or an unknown host.", runbook: agent-cannot-reach-manager}
  - {sign: The agent waits for a secret. Its token was accepted., runbook: cluster-namespace-missing}
  - {sign: The bootstrap Secret is not found., runbook: restore-agents-disconnected}
  - {sign: The bootstrap Secret is a minute or two old. That is a normal registration.}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, stale-cluster-registrations]
after: [cluster-namespace-missing, cluster-agent-wrong-image, gitrepo-status-shape]

message: attempts[-1].text
cases:
  - id: token-rejected
    matches: 'Unauthorized|asked for the client to provide credentials'
    and_matches: regist|for secret
    unless: 'fleet-agent-bootstrap" not found'
    example:
      - 'Failed to register agent: registration failed: cannot create clusterregistration on management cluster ...: Unauthorized'
      - 'Failed to register agent: the server has asked for the client to provide credentials (post clusterregistrations.meta.k8s.io)'
    example_from: [source, source]
    cause: The management cluster rejects the agent's bootstrap token. It has expired or was revoked.
    do: Give the agent a new token, by a redeploy if Fleet installed it. {{ shared.reconnect_caution }}

probes:
  attempts: {value: shared.registration_attempts}
  # Only the latest attempt counts: an earlier one may have failed for another reason.
  refused:
    holds: [{field: text, of: "attempts[-1]", matches_cases_of: agent-bootstrap-stuck}]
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
  # A token that is still refused after half a minute is stuck, however lately the old agent was seen.
  - where: [{expr: shared.agent_silent}, *deployed]
    confirm:
      - expr: unregistered
      - expr: refused
      - {field: time, of: "attempts[0]", older_than: 30s}
      - any: [{field: status.agent.lastSeen, is: unset}, {field: time, of: "attempts[-1]", after: target.status.agent.lastSeen}]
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
    title: Is the agent still unregistered?
    explain: |
      A registered agent has the Secret fleet-agent and no bootstrap Secret. If only the bootstrap Secret exists, registration has not finished.
    probe:
      that: [{expr: unregistered}]
      present: {say: "Yes. Only the Secret fleet-agent-bootstrap exists in {{ agent.namespace }}."}
      absent: {say: The agent is no longer waiting to register with a bootstrap Secret., end: could-not-tell}
      unknown: {say: Could not check the agent's Secrets.}
    teach: |
      Only the names of these Secrets matter. You never need to read a token to make this diagnosis.
    quiz:
      question: Which Secrets does a registered agent have in its namespace?
      answer: Only the one named fleet-agent
      why: The agent deletes the bootstrap Secret as soon as it has a credential of its own.
      wrong:
        - answer: Both of the agent's Secrets
          why: Both exist only for a moment at the end of a registration.
        - answer: Only fleet-agent-bootstrap
          why: That is an agent that has not registered yet.

  - id: check-log
    title: Why does the registration fail?
    probe:
      that: [{expr: refused}]
      present: {say: "The management cluster rejects the token. The agent logs: {{ attempts[-1].text | excerpt }}"}
      absent:
        say: The latest attempt did not end in Unauthorized, so a new token would not help. Run triage again.
        end: could-not-tell
      unknown: {say: Could not check the agent's log. A network or certificate fault would cause the same symptoms.}
    teach: |
      Many different faults log "Failed to register agent". The cause is at the end of the line.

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
    use: rejoin
