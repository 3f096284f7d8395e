format: 1
id: agent-tls-untrusted
title: An agent does not trust the management cluster's certificate
summary: |
  An agent gets one CA when it is installed. If the server then presents a certificate that is from another CA, is for another name or has expired, the agent refuses to connect. Its pod can still look healthy.
versions: All. New installations of Rancher 2.9 and later are strict, so that agents trust only the CA that Rancher publishes.
cure: Publish a new CA before the server starts to use it, and alert on the certificate's expiry.
sources:
  - https://github.com/rancher/fleet/issues/687
  - https://github.com/rancher/fleet/issues/3370
symptoms:
  - '(Failed to register agent|Current credential failed|failed to report .*status|handler import-cluster).*x509'
look_alikes:
  - {sign: The x509 error is on a GitRepo or in a git job., runbook: repo-ca-untrusted}
  - {sign: The line ends in Unauthorized. The certificate was accepted., runbook: agent-bootstrap-stuck}
  - {sign: The line ends in a TLS handshake timeout. No certificate arrived., runbook: agent-cannot-reach-manager}
  - {sign: The management cluster was restored from a backup., runbook: restore-agents-disconnected}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, fleet-pod-failing, stale-cluster-registrations]
after: [cluster-namespace-missing]

message: error
cases:
  - id: wrong-dates
    matches: 'x509: .*(has expired|not yet valid)'
    example: 'Failed to register agent: tls: failed to verify certificate: x509: certificate has expired or is not yet valid'
    example_from: source
    cause: The certificate has expired, or a clock is wrong.
    do: Renew the certificate. Adding a CA does not help.
  - id: wrong-name
    matches: 'x509: .*(is valid for|not valid for any|IP SANs|legacy Common Name)'
    example: 'Failed to register agent: tls: failed to verify certificate: x509: certificate is valid for ingress.local, not rancher.example.com'
    example_from: source
    cause: The certificate is for another host name.
    do: Give the server a certificate with this name. Adding a CA does not help.
  - id: no-ca
    matches: failed to load system roots and no roots provided
    example: 'Failed to register agent: tls: failed to verify certificate: x509: failed to load system roots and no roots provided'
    example_from: source
    cause: The agent has no CA at all, so it trusts no certificate.
    do: &publish >-
      Get the CA from its owner, never from the connection, and publish it. That can redeploy every agent, so
      follow this runbook's steps.
  - id: unknown-authority
    matches: 'x509: .*signed by unknown authority'
    example: 'Failed to register agent: tls: failed to verify certificate: x509: certificate signed by unknown authority'
    example_from: source
    cause: The CA that signed the certificate is not trusted.
    do: *publish
  - id: certificate-unusable
    matches: 'x509: .*'
    example: 'Failed to register agent: tls: failed to parse certificate from server: x509: negative serial number'
    example_from: source
    cause: The certificate is rejected for a reason other than its CA, its name or its dates.
    do: Give the server a certificate without the defect that the message names.

probes:
  agent_refuses:
    holds:
      - {not: {expr: shared.agent_absent}}
      - {field: ., of: shared.agent_error, explained_by: agent-tls-untrusted}
  import_refuses:
    holds: [{condition: Imported, status: false, explained_by: agent-tls-untrusted}]
  error:
    first:
      - {when: [{expr: import_refuses, if_unknown: false}], value: shared.import_error}
      - {value: shared.agent_error}
  # The start of the line holds the cluster's clientID.
  reason: {value: 'error | capture("x509: [^\"]*") | excerpt'}
  server: {value: 'error | capture("https://[^\\s\"]+") | host | default("the management cluster")'}
  address:
    first:
      - {when: [{field: ., of: error, matches: "https://", if_unknown: false}], value: server}
      - {value: cluster.status.apiServerURL | default(fleet.config.apiServerURL) | host}
  address_with_port: {value: 'address if address is matching(":\\d+$") else address ~ ":443"', placeholder: "HOST:PORT"}
  # macOS's openssl sends no name unless it is told to, and an IP address is not a name.
  host_name: {value: 'address | capture("^([^:]*[A-Za-z][^:]*)(?::\\d+)?$") | default("")', placeholder: HOST}
  ca_setting:
    first:
      - {when: [{expr: fleet.config is not seen}], text: ""}
      - when: [{field: agentTLSMode, of: fleet.config, equals: strict}, {field: apiServerCA, of: fleet.config, is: unset}]
        text: >-
          Fleet gives new agents no CA, in the TLS mode strict. In strict mode without a CA, an agent trusts
          nothing, not even a public certificate.
      - text: >-
          Fleet gives new agents {{ "a CA" if fleet.config.apiServerCA else "no CA" }}, in the TLS mode
          {{ fleet.config.agentTLSMode | default("system-store") }}.
    placeholder: Fleet gives new agents the apiServerCA and agentTLSMode of its ConfigMap fleet-controller.

detect:
  - where: [{expr: shared.agent_silent}]
    confirm: [{expr: agent_refuses}]
    if_named: [{expr: shared.agent_may_be_failing}]
    evidence: &evidence "The agent of {{ target | path }} {{ shared.last_check_in }}."
    confirmed: &confirmed "The agent rejects the certificate of {{ server }}: {{ reason }}"
  - where: [{expr: shared.agent_silent}]
    confirm: [{expr: shared.agent_keeps_failing}, {expr: agent_refuses}]
    confirm_suffices: true
    evidence: *evidence
    confirmed: *confirmed
  - where:
      - {condition: Imported, status: false, explained_by: agent-tls-untrusted}
      - expr: shared.import_keeps_failing
    if_named: [{expr: import_refuses}]
    evidence: "Fleet cannot install the agent of {{ target | path }}. It rejects the certificate of {{ server }}: {{ reason }}"

steps:
  - id: check-error
    title: Is a certificate rejected?
    probe:
      that: [{any: [{expr: import_refuses}, {expr: agent_refuses}]}]
      present: {say: "Yes, the certificate of {{ server }}: {{ reason }}"}
      absent: {say: The latest error is not about a certificate. Run triage again., end: could-not-tell}
      unknown: {say: Could not check the agent's log. A network fault or an expired token would cause the same symptoms.}
    teach: |
      When a registered agent restarts and cannot connect, its last error says that fleet-agent-bootstrap is not found. Ignore that error: it comes from a fallback. The cause is in the line before it.
    quiz:
      question: The agent logs "Current credential failed" with x509, and then that fleet-agent-bootstrap is not found. What is wrong?
      answer: It does not trust the server's certificate
      why: The bootstrap Secret is removed after every registration, so its absence is normal.
      wrong:
        - answer: The bootstrap Secret was deleted by mistake
          why: The agent deleted it when it registered.
        - answer: The token in the agent's credential has expired
          why: That ends in Unauthorized. Here no token was ever sent.

  - id: renew-internal-certificate
    title: Repair Rancher's internal certificate
    if: Rancher manages the cluster, and the error is in the Cluster's Imported condition
    when:
      - expr: import_refuses
      - {field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Fleet reaches this cluster through Rancher's internal address, which has a CA of its own. Changing tls-ca or the Ingress's certificate does not help. The commands only read.
        1. The first two commands must show the same fingerprint. If they differ, restart Rancher. It copies the CA from the Secret tls-rancher-internal-ca to the Setting internal-cacerts, and writes the Secret {{ target.spec.kubeConfigSecret }} again. Do not edit that Secret.
        2. The third command shows the certificate. If it has expired, lacks the address {{ server }} or has another issuer, delete the Secret cattle-system/tls-rancher-internal and restart Rancher, which creates a new one. Keep the CA's Secret.
        While Rancher restarts, its UI and every kubeconfig that goes through it may be unavailable for a few minutes. Fleet may then also reinstall the agents of other clusters. If {{ server }} is Rancher's public address, the CA is the Setting cacerts instead.
      commands:
        - >-
          kubectl --context {{ context }} get settings.management.cattle.io internal-cacerts -o 'jsonpath={.value}'
          | openssl x509 -noout -subject -fingerprint
        - >-
          kubectl --context {{ context }} -n cattle-system get secret tls-rancher-internal-ca -o 'jsonpath={.data.tls\.crt}'
          | base64 -d | openssl x509 -noout -subject -fingerprint
        - >-
          kubectl --context {{ context }} -n cattle-system get secret tls-rancher-internal -o 'jsonpath={.data.tls\.crt}'
          | base64 -d | openssl x509 -noout -text | grep -E 'Issuer:|Not Before|Not After|DNS:|IP Address:'
    remember: {last_seen: target.status.agent.lastSeen}
    verify: &connected
      within: 20m
      stages:
        - see: Fleet's import does not fail
          that: [{not: {condition: Imported, status: false}}]
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
    then: end

  - id: check-kind
    title: Is the certificate itself wrong?
    probe:
      that: [{field: id, of: cause, in: [wrong-dates, wrong-name, certificate-unusable]}]
      present: {say: "Yes. {{ cause.text }} Adding a CA does not fix that.", goto: renew-certificate}
      absent: {say: No. The CA that signed it is not trusted.}
      unknown: {say: Could not check this.}

  - id: which-side
    title: Does Fleet give agents the right CA?
    explain: |
      {{ ca_setting }}
      An installed agent keeps the CA that it was installed with. You must decide which CA to trust.
    choose:
      - {label: Compare the CA with the server's and correct it, goto: publish-ca}
      - label: The CA is correct now. Give it to this agent
        goto: force-redeploy
        when:
          - {field: spec.kubeConfigSecret, is: set}
          - {not: {expr: import_refuses}}
          - any:
              - {field: apiServerCA, of: fleet.config, is: set}
              - {field: agentTLSMode, of: fleet.config, not_equals: strict}

  - id: publish-ca
    title: Publish the CA that signed the certificate
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Check who issued the certificate, from the cluster's network if you can. A load balancer or proxy may present its own certificate, or leave out an intermediate one. Get the CA from its owner, never from the connection.
      either:
        - if: the error is in the Cluster's Imported condition
          when: [{expr: import_refuses, if_unknown: false}]
          do: Add it to the kubeconfig in the Secret {{ target.spec.kubeConfigSecret }}. Fleet then reinstalls only this agent.
        - if: Fleet runs under Rancher
          when: [{expr: fleet.rancher}]
          do: |
            This affects every cluster, so follow Rancher's guide "Updating the Rancher Certificate" to its end. If only one site's proxy presents this CA, take Rancher's address out of that proxy's TLS inspection instead.
            1. Append the CA to cacerts.pem in the Secret cattle-system/tls-ca. Keep the CAs that are there: other clusters rely on them.
            2. Upgrade Rancher's chart at its current version with privateCA=true, and restart Rancher. Every Fleet agent is then redeployed.
            3. While the clusters are still connected, annotate every clusters.management.cattle.io with io.cattle.agent.force.deploy=true. That restarts cattle-cluster-agent with the new CA's checksum. A cluster that you leave out disconnects from Rancher when that agent next restarts.
            For a public CA you can set the Setting agent-tls-mode to system-store instead. Every agent is then redeployed, and trusts every public CA. If Rancher's chart has the value agentTLSMode, change that: it overrides the Setting.
        - if: Fleet installed the agent
          when: [{field: spec.kubeConfigSecret, is: set}]
          do: >-
            Append it to apiServerCA in the Helm release fleet, and keep the CAs that are there. That restarts Fleet's
            controllers, and redeploys every agent that Fleet installed with it.
        - do: >-
            Set it as apiServerCA in the cluster's Helm release fleet-agent, with the token and tokenName of a new
            ClusterRegistrationToken. Upgrade with --reset-then-reuse-values, which keeps the clientID. Only this agent restarts.
      commands: &show-certificate
        - >-
          openssl s_client -connect {{ address_with_port }}
          {% if host_name %}-servername {{ host_name }} {% endif %}</dev/null
          | openssl x509 -noout -text | grep -E 'Issuer:|Not Before|Not After|DNS:|IP Address:'
    remember: {last_seen: target.status.agent.lastSeen}
    verify: *connected
    otherwise: force-redeploy
    then: end
    quiz:
      question: Rancher has a public certificate, the mode is strict, and no CA is published. What helps?
      answer: Publish the issuer's CA, or choose system-store
      why: A strict agent ignores the system's root CAs and trusts only what Fleet gave it.
      wrong:
        - answer: Redeploy the agent, so that it gets the CA again
          why: The new agent gets the same empty CA.
          fix: {risk: medium, patch: {spec: {redeployAgentGeneration: 1}}}
        - answer: Put the issuer's CA into each GitRepo's caBundle
          why: That is for Git servers. The agent never reads it.

  - id: force-redeploy
    use: redeploy-agent
    warnings:
      - say: The new agent gets the CA that Fleet has now. If that is wrong, it fails in the same way.
    then: end

  - id: renew-certificate
    title: Replace the certificate
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Give {{ server }} a certificate from the same CA that is valid now and includes this host name. If the dates look right, check the clock of the cluster's nodes. The connection is retried automatically.
      commands: *show-certificate
    remember: {last_seen: target.status.agent.lastSeen}
    verify: *connected
