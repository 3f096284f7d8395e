format: 1
id: cluster-import-failed
title: Fleet cannot use a cluster's kubeconfig, so it cannot install the agent
summary: |
  Fleet installs and updates an agent with the kubeconfig in the Cluster's Secret. That kubeconfig is missing, unreadable or rejected, and Fleet retries with it forever. An agent that already runs keeps deploying, but is not updated or replaced.
versions: All.
cure: Give Fleet a kubeconfig whose credential does not expire, and alert on the condition Imported.
sources: [https://fleet.rancher.io/cluster-registration]
look_alikes:
  - {sign: The import fails with a network error., runbook: agent-cannot-reach-manager}
  - {sign: The import fails with an x509 error., runbook: agent-tls-untrusted}
  - {sign: The message is about a missing apiServerURL., runbook: server-url-missing}
  - {sign: The agent's own log says Unauthorized. That is another credential., runbook: agent-bootstrap-stuck}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, agent-bootstrap-stuck, rollout-stalled]

message: shared.import_error
cases:
  - id: credential-rejected
    matches: 'asked for the client to provide|^Unauthorized$'
    unless: clusterregistration
    example: the server has asked for the client to provide credentials
    example_from: captured
    cause: The downstream cluster rejects the credential in the kubeconfig. It has expired or was revoked.
    do: &replace Put a kubeconfig that works, with the rights of cluster-admin, into the Cluster's Secret.
  - id: forbidden
    matches: 'is forbidden: User \\?"(?!system:serviceaccount:cattle-fleet-system:)(?P<user>[^"\\]+)\\?" cannot'
    example: >-
      clusters.management.cattle.io "c-m-abcd1234" is forbidden: User "u-abcdefghij" cannot get resource "clusters"
      in API group "management.cattle.io" at the cluster scope
    example_from: report
    cause: The kubeconfig's user {{ match.user }} lacks a right that the import needs.
    do: Give that user its rights back, or put another kubeconfig into the Cluster's Secret.
  - id: secret-missing
    matches: 'secrets? "[^"]*kubeconfig[^"]*" not found'
    example: secrets "edge-2-kubeconfig" not found
    example_from: source
    cause: &no-secret The Secret that spec.kubeConfigSecret names does not exist.
    do: &create Create the Secret with the kubeconfig under the key value, or correct the name in the Cluster.
  - id: named-secret-missing
    when: [{expr: '("\"" ~ target.spec.kubeConfigSecret ~ "\" not found") in shared.import_error'}]
    cause: *no-secret
    do: *create
  - id: secret-namespace-refused
    matches: 'kubeConfigSecretNamespace "(?P<namespace>[^"]+)" is not an allowed Fleet namespace'
    example: 'kubeConfigSecretNamespace "default" is not an allowed Fleet namespace'
    example_from: captured
    cause: This version of Fleet reads kubeconfigs only from its own namespaces, and {{ match.namespace }} is not one of them.
    do: >-
      Create the Secret in the Cluster's own namespace, and remove spec.kubeConfigSecretNamespace. Everyone who can
      read Secrets there can then use that kubeconfig.
  - id: key-missing
    when:
      - {condition: Imported, matches: no configuration has been provided}
      - {field: keys, of: shared.kubeconfig_secret, is: set}
      - {not: {field: "keys[]", of: shared.kubeconfig_secret, equals: value}}
    cause: Fleet reads only the key value of the Secret, but the Secret has {{ shared.kubeconfig_secret["keys"] | listing }}.
    do: Store the kubeconfig under the key value. kubectl names the key after the file, so call the file value.
  - id: not-a-kubeconfig
    matches: 'couldn.t get version/kind; json parse error'
    example: >-
      couldn't get version/kind; json parse error: json: cannot unmarshal string into Go value of type struct {
      APIVersion string "json:\"apiVersion,omitempty\""; Kind string "json:\"kind,omitempty\"" }
    example_from: captured
    cause: The key value of the Secret holds plain text and not a kubeconfig. It may be encoded with base64 twice, or be only a token.
    do: Store the kubeconfig file as it is. kubectl encodes it for you.
  - id: context-missing
    matches: 'invalid configuration: .*context was not found for specified context: (?P<name>[^\s,\]]+)'
    example: 'invalid configuration: [context was not found for specified context: prod, cluster has no server defined]'
    example_from: captured
    cause: Fleet uses the kubeconfig's current-context, which is {{ match.name }}, and the file has no such context.
    do: Set current-context to the context of this cluster. Check its server, because Fleet installs the agent wherever it points.
  - id: refers-to-files
    matches: 'invalid configuration: .*unable to read (?:client-cert|client-key|certificate-authority) '
    example: >-
      invalid configuration: [unable to read client-cert /home/jane/client.crt for edge due to open
      /home/jane/client.crt: no such file or directory
    example_from: captured
    cause: The kubeconfig names certificate files on the machine where it was made. Fleet's pod does not have them.
    do: Store the output of `kubectl config view --minify --flatten`, which has the certificates inside it.
  - id: login-plugin
    matches: ['getting credentials: exec: ', 'no Auth Provider found for name']
    example: >-
      Get "https://edge.example.com:6443/version?timeout=15s": getting credentials: exec: executable example-login not
      found
    example_from: captured
    cause: The kubeconfig logs in through a program, as those of cloud providers do. Fleet's pod cannot run that login.
    do: Use a kubeconfig with the token of a ServiceAccount on the downstream cluster, with the rights of cluster-admin.
  - id: tls-mode-invalid
    matches: 'config value for agentTLSMode is none of'
    example: 'provided config value for agentTLSMode is none of ["strict","system-store"]'
    example_from: source
    cause: The kubeconfig is not at fault. agentTLSMode in Fleet's configuration is empty or wrong, which stops every import.
    do: >-
      Set agentTLSMode to strict or system-store in the values of Fleet's chart. Under Rancher, use the Setting
      agent-tls-mode. Fleet then installs the agents of all imported clusters again.
  - id: kubeconfig-invalid
    matches: 'invalid configuration: '
    example: >-
      invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable
    example_from: captured
    cause: The key value of the Secret is empty, or is not a complete kubeconfig.
    do: *replace

probes:
  agent_state:
    first:
      - when: [{field: status.agentDeployedGeneration, is: absent}, {field: status.agent.lastSeen, is: unset}]
        text: Fleet has no record that it ever installed an agent there.
      - text: Its agent {{ shared.last_check_in }}.
    placeholder: Its agent last checked in some time ago.

detect:
  where:
    - {condition: Imported, status: false}
    - {field: spec.kubeConfigSecret, is: set}
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: cause
    # Rancher writes the Secret, and grants its rights, a moment after it creates the Cluster.
    - any: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: unset}, {age: "> 2m"}]
  evidence:
    - "Fleet cannot import {{ target | path }}: {{ shared.import_error | excerpt(600) }}"
    - "{{ shared.kubeconfig_advice }}"
    - "{{ agent_state }}"

steps:
  - id: replace-kubeconfig
    title: Give Fleet a kubeconfig that works
    manual:
      do: "{{ shared.warning_if_a_reconnect_would_uninstall }}"
      with_cause: true
      either:
        - if: the fault is not in the Secret's content
          when: [{field: id, of: cause, in: [secret-namespace-refused, tls-mode-invalid], if_unknown: false}]
          do: The kubeconfig itself needs no change.
        - if: Rancher manages the cluster
          when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}]
          do: >-
            Rancher writes this Secret and its token, so do not edit it. Check that the cluster is active in Rancher,
            and read Rancher's log for errors about it.
        - do: >-
            Save the new kubeconfig in a file named value. The first command must answer "yes". The second replaces
            that key of the Secret and keeps its other keys. If the Secret does not exist, run only the part before
            --dry-run. Fleet then installs the agent again, and workloads keep running. Delete the file afterwards.
          commands:
            - KUBECONFIG=value kubectl auth can-i '*' '*' --all-namespaces
            - >-
              {{ kubectl | namespace(shared.kubeconfig_namespace) }} create secret generic {{ target.spec.kubeConfigSecret }}
              --from-file=value --dry-run=client -o json | {{ kubectl | namespace(shared.kubeconfig_namespace) }}
              patch secret {{ target.spec.kubeConfigSecret }} --type=merge --patch-file=/dev/stdin
      also: [{do: Fleet tries again within 10 minutes.}]
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 30m
      stages:
        - {see: Fleet has imported the cluster, that: [{condition: Imported, status: true}]}
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
    teach: |
      A Cluster has two credentials. Fleet uses the kubeconfig to install the agent. The agent uses a token of its own to fetch its work. One can fail while the other works.
    quiz:
      question: A Cluster has Imported=False with "provide credentials". What helps?
      answer: Put a working kubeconfig into the Cluster's Secret
      why: Fleet uses that kubeconfig for every import.
      wrong:
        - answer: Redeploy the agent, so that it gets a new credential
          why: A redeploy is an import, and uses the same kubeconfig.
          fix: {risk: medium, patch: {spec: {redeployAgentGeneration: 1}}}
        - answer: Put a working token into the agent's bootstrap Secret
          why: The agent uses that token. This error is about the credential with which Fleet reaches the cluster.
