format: 1
id: agent-leader-election-panic
title: An agent crashes at startup after an upgrade to Fleet 0.12 or later
summary: |
  From 0.12 the agent needs three CATTLE_ELECTION variables, and has no defaults for them. An upgrade can leave the new image in the old StatefulSet, which lacks them. The agent then crashes at every start, and so cannot finish its own upgrade.
versions: Agents from 0.12.0. That release panics with a nil pointer error, later 0.12 releases panic about leaseDuration, and from 0.13 the agent names the variable.
cure: Upgrade from Rancher 2.10 to 2.11.1 or later, and check every agent afterwards. Later releases change the message, and still need the redeploy.
sources:
  - https://github.com/rancher/fleet/issues/3501
  - https://github.com/rancher/fleet/issues/4131
  - https://github.com/rancher/fleet/pull/3536
symptoms:
  - invalid memory address or nil pointer dereference
  - 'fleet-agent-0 .*Init:(CrashLoopBackOff|Error)'
look_alikes:
  - {sign: The init container runs and logs registration errors., runbook: agent-bootstrap-stuck}
  - {sign: "The agent has the variables, and crashes in another way or has lost its leader election.", runbook: fleet-pod-failing}
  - {sign: The StatefulSet runs a 0.10 or 0.11 image. That is normal.}
  - {sign: No repository syncs either. That is a second bug., runbook: gitrepo-status-shape}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, fleet-pod-failing, rollout-stalled]
after: [gitrepo-status-shape, cluster-namespace-missing, cluster-agent-wrong-image]

message: crashes[-1].text
cases:
  - id: panics-without-variables
    matches: &crash
      - leaseDuration must be greater than renewDeadline
      - 'CATTLE_ELECTION_\w+ not set'
      - 'agent\.\(\*FleetAgent\)\.Run\('
    example:
      - 'panic: leaseDuration must be greater than renewDeadline'
      - 'Error: environment variable CATTLE_ELECTION_LEASE_DURATION not set'
      - github.com/rancher/fleet/internal/cmd/agent.(*FleetAgent).Run(0x4000b2fa40)
    example_from: [source, source, source]
    cause: &old-template A new agent image runs in an old pod template, which lacks the CATTLE_ELECTION variables.
    do: &redeploy Redeploy the agent, after the controller has been upgraded. {{ shared.reconnect_caution }}
    bug: &bug https://github.com/rancher/fleet/issues/3501
  - {id: variables-missing, when: [{some: unconfigured}], cause: *old-template, do: *redeploy, bug: *bug}

probes:
  stateful_set: {get: statefulsets.apps, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}
  deployment: {get: deployments.apps, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}
  # A StatefulSet left beside a working Deployment does no harm. Many dumps have only the pods.
  workloads:
    first:
      - {when: [{field: status.availableReplicas, of: deployment, is: set, if_unknown: false}], value: "[deployment]"}
      - {value: "[stateful_set is seen and stateful_set, deployment is seen and deployment] | select | list"}
  specs:
    first:
      - when: [{some: workloads}, {expr: stateful_set is seen or deployment.status.availableReplicas}]
        value: workloads | field("spec.template.spec")
      - value: shared.agent_pods | field("spec")
  register_containers: {value: 'specs | field("initContainers[name=fleet-agent-register]")'}
  unconfigured:
    value: (register_containers + specs | field("containers[name=fleet-agent]")) | select | list
    where:
      - {field: envFrom, is: unset}
      - any:
          - {field: "env[name=CATTLE_ELECTION_LEASE_DURATION]", is: unset}
          - {field: "env[name=CATTLE_ELECTION_RENEW_DEADLINE]", is: unset}
          - {field: "env[name=CATTLE_ELECTION_RETRY_PERIOD]", is: unset}
  crashes:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    matches: *crash
  # The log decides where the image's tag gives no version.
  doomed:
    holds:
      - some: unconfigured
        where:
          - any:
              - {field: image, version: ">=0.12.0"}
              - all: [{not: {field: image, matches: ':v?\d+\.\d+\.\d+'}}, {some: crashes}]
  old_gitrepos:
    list: gitrepos.fleet.cattle.io
    where: [{field: "status.resources[].perClusterState", is: list}]
  lists_unreadable:
    holds: [{field: version, of: fleet, version: ["==0.12.0", ">=0.13.0"]}, {some: old_gitrepos}]
  old_controller:
    holds: [{field: version, of: fleet, version: "<0.12.0"}]

detect:
  where:
    - expr: shared.agent_silent
    - {not: {expr: old_controller}, if_unknown: true}
    - any: [{field: status.agent.lastSeen, is: set}, {not: {field: status.agentDeployedGeneration, is: absent}}]
  confirm: [{expr: doomed}]
  confirm_suffices: true
  if_named: [{field: status.agent.lastSeen, is: unset}]
  evidence: "The agent of {{ target | path }} {{ shared.last_check_in }}."
  confirmed:
    - "Container {{ unconfigured[0].name }} runs {{ unconfigured[0].image }} without the CATTLE_ELECTION variables."
    - "{% if crashes %}It logs: {{ crashes[-1].text | excerpt }}{% endif %}"

steps:
  - id: check-workload
    title: Does a new agent image run in an old pod template?
    probe:
      that: [{expr: doomed}]
      present: {say: "Yes. {{ unconfigured[0].name }} runs {{ unconfigured[0].image }}, and lacks the variables."}
      absent: {say: "No. The agent has the variables, or is too old to need them.", end: could-not-tell}
      unknown: {say: Could not check the agent's StatefulSet or Deployment.}
    teach: |
      In 0.10 and 0.11 the agent is a StatefulSet whose init container only registers. From 0.12 it is a Deployment, and that same command starts the whole agent.
    quiz:
      question: After an upgrade, fleet-agent-0 is in Init:CrashLoopBackOff. What shows the cause?
      answer: A 0.12 or later image in a StatefulSet
      why: Those releases use a Deployment, so this template is older than its image.
      wrong:
        - answer: No Lease in the namespace of the agent
          why: The agent creates its Lease. It crashes before that step.
        - answer: An expired token in the bootstrap Secret
          why: That makes the container log and retry. It does not crash.

  - id: check-log
    title: Does the agent's log show the crash?
    probe:
      that: [{some: crashes}]
      present: {say: "Yes: {{ crashes[-1].text | excerpt }}"}
      absent: {say: The log shows no such crash in the last 20 minutes.}
      unknown: {say: Could not check the agent's log.}

  - id: force-redeploy
    use: redeploy-agent
    guards:
      - checks: Fleet can install this agent
        that: [{field: spec.kubeConfigSecret, is: set}]
        otherwise: "{{ target | path }} registered itself, so a redeploy would do nothing. Upgrade its Helm release."
        goto: upgrade-agent
      - checks: the controller has been upgraded
        that: [{not: {expr: old_controller}, if_unknown: true}]
        otherwise: The controller still runs {{ fleet.version }}, and would install the old template again. Let its upgrade finish.
    warnings:
      - when: [{expr: lists_unreadable}]
        say: Old GitRepo status can stop the controller that does redeploys. Run gitrepo-status-shape first.
    then: end
    quiz:
      question: How do you get this agent running again?
      answer: Make the upgraded controller redeploy it
      why: It deletes the StatefulSet, and installs a Deployment with the variables.
      wrong:
        - answer: Add the missing variables to its StatefulSet
          why: The init container would then run the whole agent, so the pod never leaves Init.
        - answer: Delete its pod, so that a new one starts
          why: The StatefulSet creates the same pod again.
          fix: {risk: medium, object: shared.agent_pods, delete: true}

  - id: upgrade-agent
    title: Upgrade the agent's Helm release
    explain: |
      The new chart has the variables. The agent also needs a new token. If the release's values pin an image, the agent keeps that image.
    use: rejoin
