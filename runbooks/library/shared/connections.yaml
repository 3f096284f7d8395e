# How an agent's calls to the management cluster, and the imports in the other direction, fail.
format: 1

probes:
  # A registered agent logs the cause first, and then that it has no bootstrap Secret to fall
  # back on. Calls for its own Secrets go to its own cluster, and say nothing about the manager.
  agent_errors:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    since: 40m
    matches:
      - &registering '(?i)failed to register agent|waiting for secret|cannot create clusterregistration'
      - '(?i)current credential failed'
      - '(?i)failed to report .*status|failed to (list|watch) \*v1alpha1\.BundleDeployment'
      - '/apis/fleet\.cattle\.io/.*(x509|dial tcp|proxyconnect)'
    unless:
      - 'fleet-agent-bootstrap" not found'
      - '/api/v1/namespaces/[^/]+/(secrets|configmaps)/fleet-agent'
  registration_attempts:
    {logs: app=fleet-agent, side: downstream, namespace: "{{ agent.namespace }}", matches: *registering}
  # Only the latest counts: an earlier attempt may have failed for another reason.
  agent_error: {value: "shared.agent_errors[-1].text"}
  # It takes two missed check-ins before an agent counts as silent.
  agent_may_be_failing:
    holds:
      - any:
          - {field: status.agent.lastSeen, of: cluster, is: unset}
          - {field: time, of: "shared.agent_errors[-1]", after: cluster.status.agent.lastSeen, if_unknown: false}
  # One missed check-in is enough where the agent's log gives the reason.
  agent_keeps_failing:
    holds:
      - {not: {field: status.agent.lastSeen, of: cluster, newer_than: "{{ fleet.checkin_seconds + 15 }}"}}
      - {not: {expr: shared.agent_disabled}}
      - some: shared.agent_errors
        where:
          - {field: time, older_than: 20s}
          - any: [{field: status.agent.lastSeen, of: cluster, is: unset}, {field: time, after: cluster.status.agent.lastSeen}]
      - {field: time, of: "shared.agent_errors[-1]", newer_than: 2m}
  # An archive can hold logs and no pods, so only pods that are seen to be missing count.
  agent_absent: {holds: [{none: shared.agent_pods, if_unknown: false}]}

  import_error: {value: '(cluster | condition("Imported")).message'}
  # The condition's time moves whenever the message does, as it can with each source port.
  import_keeps_failing:
    holds:
      - any:
          - {condition: Imported, of: cluster, status: false, older_than: 30s}
          - all: [{condition: Imported, of: cluster, status: false}, {expr: shared.agent_silent}]

  at_risk: {value: shared.gaps.bundles + shared.gaps.gitrepos + shared.gaps.invalid}
  safe_to_reconnect:
    holds:
      - any:
          - all: [{field: status.phase, of: shared.cluster_namespace, equals: Active}, {none: shared.at_risk}]
          - expr: shared.never_had_agent
