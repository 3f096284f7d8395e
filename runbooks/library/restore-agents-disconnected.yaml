format: 1
id: restore-agents-disconnected
title: Agents stay disconnected after a restore
summary: |
  Each agent holds a token of the old management cluster, which the restored one rejects. An agent cannot register again by itself, and its Cluster may still say Ready. Reconnecting too early is worse: an agent uninstalls every release whose BundleDeployment has not been rebuilt.
versions: All. From rancher-backup 1.2.1 and 2.0.0 a restore redeploys the agents that Fleet installed, but never those that registered themselves.
cure: Keep rancher-backup current, label Git and Helm Secrets resources.cattle.io/backup=true, and practise a restore.
sources:
  - https://github.com/rancher/backup-restore-operator/issues/164
  - https://github.com/rancher/rancher/issues/33954
  - https://github.com/rancher/rancher/issues/49428
look_alikes:
  - {sign: The agent has a bootstrap Secret whose token is rejected., runbook: agent-bootstrap-stuck}
  - {sign: The line before "looking up secret" names a network error., runbook: agent-cannot-reach-manager}
  - {sign: The cluster is switched off., runbook: cluster-offline}
  - {sign: Only one cluster's namespace was deleted., runbook: cluster-namespace-missing}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, agent-tls-untrusted, fleet-pod-failing, rollout-stalled, stale-cluster-registrations]
after: [gitrepo-secret-missing, cluster-namespace-missing, cluster-agent-wrong-image, gitrepo-status-shape, server-url-missing]

message: last_error.text
cases:
  - id: credential-rejected
    matches: &rejected '(?i)Unauthorized|provide credentials|fleet-agent-bootstrap.*not found'
    # An agent that gets as far as a new request has a bootstrap Secret, seen or not.
    unless: &has-bootstrap 'clusterregistration|fleet-agent-bootstrap: Unauthorized'
    example:
      - 'Current credential failed, failing back to reregistering: Unauthorized'
      - 'Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: secrets "fleet-agent-bootstrap" not found'
      - 'failed to list *v1alpha1.BundleDeployment: Unauthorized'
      - 'failed to report cluster node status: Unauthorized'
    example_from: [source, source, source, source]
    cause: The management cluster rejects the credential that the agent got before the restore.
    do: &redeploy Wait until Fleet has rebuilt the cluster's BundleDeployments, and only then redeploy the agent.
  - id: restored-from-backup
    when: [{expr: restored}]
    cause: The agent's credential is from before the restore, and a backup does not hold its ServiceAccount.
    do: *redeploy

probes:
  # A restore creates the Cluster anew, and gives it the status from the backup.
  recreated:
    holds:
      - {field: status.agent.lastSeen, is: set}
      - {not: {field: status.agent.lastSeen, after: target.metadata.creationTimestamp}}
  later_restores:
    value: shared.restores
    where: [{field: metadata.creationTimestamp, after: target.status.agent.lastSeen or now}]
  restored:
    holds: [{any: [{expr: recreated}, {expr: later_restores, if_unknown: false}]}]
  # The closing "looking up secret" line reads the same whatever made the credential fail.
  log_errors:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    matches: [*rejected, '(?i)Current credential failed|x509: |dial tcp']
  reasons:
    value: log_errors
    where: [{not: {field: text, matches: "looking up secret"}}]
  last_error: {value: "(reasons or log_errors)[-1]"}
  rejected:
    holds:
      - any:
          - {field: text, of: last_error, matches_cases_of: restore-agents-disconnected}
          # The local agent trusts the CA of the cluster that the backup came from.
          - all:
              - {field: text, of: last_error, matches: "x509: .*unknown authority"}
              - {field: metadata.namespace, equals: fleet-local}
              - expr: restored
      - {not: {field: text, of: last_error, matches: *has-bootstrap}}
      - {not: {expr: shared.agent_bootstrap}, if_unknown: true}
  # A quiet log proves nothing, since an old agent only complains when it checks in.
  other_cause:
    holds: [{any: [{some: shared.agent_bootstrap}, {all: [{some: log_errors}, {not: {expr: rejected}}]}]}]

detect:
  - where:
      - expr: recreated
      - any:
          - {expr: later_restores, if_unknown: false}
          - all: [{age: "> 10m"}, {expr: shared.agent_silent}]
          # Its BundleDeployments have been rebuilt, and no agent has touched one.
          - all:
              - {condition: Ready, status: false, matches: WaitApplied}
              - {age: "> 30s"}
              - some: shared.cluster_deployments
              - {none: shared.cluster_deployments, where: [{field: status.appliedDeploymentID, is: set}]}
      - {not: {expr: other_cause}, if_unknown: true}
    evidence:
      - &silent "The agent of {{ target | path }} {{ shared.last_check_in }}."
      - >-
        The Cluster was created after that, {{ target.metadata.creationTimestamp | age }} ago, so it
        comes from a backup.
  - where: [{expr: shared.agent_silent}, {expr: restored}]
    confirm: [{expr: rejected}]
    evidence: &restored_since
      - *silent
      - The management cluster has been restored since.
    confirmed: &logged "The agent logs: {{ last_error.text | excerpt }}"
  - where: [{expr: recreated}, {expr: rejected, if_unknown: false}]
    confirm: [{expr: restored}, {expr: rejected}]
    confirm_suffices: true
    evidence: *restored_since
    confirmed: *logged

steps:
  - id: check-log
    title: Is the agent's credential rejected?
    probe:
      that: [{expr: rejected}]
      present: {say: "Yes: {{ last_error.text | excerpt }}"}
      absent: {say: "Its recent log does not say so. The credential is still from before the restore."}
      unknown: {say: Could not check the agent's log. A cluster that is switched off would cause the same symptoms.}
    teach: |
      A service account token is only valid on the cluster that issued it. A backup holds Fleet's objects, but not the ServiceAccounts of its agents.
    quiz:
      question: After a restore, every Cluster says Ready. What shows whether the agents are connected?
      answer: Each Cluster's lastSeen is newer than the restore
      why: Conditions come back from the backup. Only a connected agent writes a new check-in.
      wrong:
        - answer: Each Cluster's BundleDeployments are all Ready
          why: Those states came back from the backup, and no agent has to be connected for that.
        - answer: Each agent's pod is Running, and has not restarted
          why: The agent has no probes, and keeps running while its token is rejected.

  - id: check-rebuilt
    title: Has Fleet rebuilt this cluster's BundleDeployments?
    explain: |
      The safe order is: Git and Helm Secrets, then Bundles, then namespaces and BundleDeployments, and agents last.
    probe:
      that: [{none: shared.gaps.bundles}, {none: shared.gaps.gitrepos}]
      present: {say: Yes. Every Bundle for this cluster has its BundleDeployment.}
      absent:
        say: >-
          Not yet for {{ (shared.gaps.bundles + shared.gaps.gitrepos) | listing }}. Restore any missing
          Secret (gitrepo-secret-missing) and force a sync. A Bundle with Helm values needs that sync
          even if it looks fine, because its values are in a Secret that backups leave out. If its
          BundleDeployment does not appear after the sync, a new annotation on the Cluster makes Fleet retry.
      unknown: {say: Could not check the Bundles and BundleDeployments.}
    quiz:
      question: A restored Bundle has no BundleDeployment yet. What happens if you reconnect the agent now?
      answer: It uninstalls the release of that Bundle
      why: An agent treats a missing BundleDeployment as a request to remove the release.
      wrong:
        - answer: It waits for the BundleDeployment to appear
          why: It cannot know that one is coming.
        - answer: It keeps the release, and reports it as extra
          why: It looks for such releases at startup and removes them.

  - id: force-redeploy
    use: redeploy-agent
