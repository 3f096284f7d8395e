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
    cause: The downstream cluster rejects the credential in the kubeconfig. It has expired or was revoked.
    do: &replace Put a kubeconfig that works, with the rights of cluster-admin, into the Cluster's Secret.
  - id: forbidden
    matches: 'is forbidden: User \\?"(?!system:serviceaccount:cattle-fleet-system:)(?P<user>[^"\\]+)\\?" cannot'
    example: >-
      clusters.management.cattle.io "c-m-abcd1234" is forbidden: User "u-abcdefghij" cannot get resource "clusters"
      in API group "management.cattle.io" at the cluster scope
    cause: The kubeconfig's user {{ match.user }} lacks a right that the import needs.
    do: Give that user its rights back, or put another kubeconfig into the Cluster's Secret.
  - id: secret-missing
    matches: 'secrets? "[^"]*kubeconfig[^"]*" not found'
    example: secrets "edge-2-kubeconfig" not found
    cause: &no-secret The Secret that spec.kubeConfigSecret names does not exist.
    do: &create Create the Secret with the kubeconfig under the key value, or correct the name in the Cluster.
  - id: named-secret-missing
    when: [{expr: '("\"" ~ target.spec.kubeConfigSecret ~ "\" not found") in shared.import_error'}]
    cause: *no-secret
    do: *create
  - id: kubeconfig-invalid
    matches: 'invalid configuration: '
    example: 'invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable'
    cause: The key value of the Secret is empty, or is not a complete kubeconfig.
    do: *replace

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
    - "Its agent {{ shared.last_check_in }}."

steps:
  - id: replace-kubeconfig
    title: Give Fleet a kubeconfig that works
    manual:
      do: "{{ shared.warning_if_a_reconnect_would_uninstall }}"
      with_cause: true
      either:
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
        - answer: Redeploy the agent
          why: A redeploy is an import, and uses the same kubeconfig.
          fix: {risk: medium, patch: {spec: {redeployAgentGeneration: 1}}}
        - {answer: Delete the Cluster and register it again, why: "That deletes its BundleDeployments, which uninstalls its workloads."}
