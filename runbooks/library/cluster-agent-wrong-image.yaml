format: 1
id: cluster-agent-wrong-image
title: Rancher's cluster agent runs Fleet's image
summary: |
  The Deployment cattle-cluster-agent should run rancher-agent. With the fleet-agent image instead, it prints Fleet's usage text and exits. The cluster is then disconnected from Rancher, and Fleet cannot install an agent there.
versions: Any Rancher. No Fleet release causes or fixes it.
cure: Find out what set the image, such as an edit by hand, an override in Rancher or a wrong tag in a mirror.
sources: [https://github.com/rancher/fleet/issues/3260]
symptoms: ['cattle-cluster-agent.*CrashLoopBackOff']
look_alikes:
  - {sign: The same message comes from the workload fleet-agent., runbook: fleet-pod-failing}
  - {sign: "cattle-cluster-agent logs a DNS or CA checksum error, or cannot pull its image.", runbook: cluster-offline}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, agent-cannot-reach-manager, rancher-tunnel-down]

message: usage_errors[-1].text
cases:
  - id: override-in-rancher
    when: [{expr: bad_override}]
    cause: An override on the cluster in Rancher names Fleet's image.
    do: Clear the override, and then set the right image on the Deployment.
  - id: deployment-names-fleet
    when: [{expr: fleet_image}]
    cause: The Deployment names Fleet's image.
    do: &set-image Set the rancher-agent image on the Deployment, through a kubeconfig that does not go through Rancher.
  - id: runs-fleet-agent
    matches: &usage --namespace or env NAMESPACE is required
    example: level=fatal msg="--namespace or env NAMESPACE is required to be set"
    example_from: source
    cause: The image that cattle-cluster-agent runs holds Fleet's agent.
    do: *set-image

inputs:
  image:
    ask: Which rancher-agent image should cattle-cluster-agent run?
    type: image
    suggest: "{{ expected_image }}"

probes:
  deployment: {get: deployments.apps, side: downstream, namespace: cattle-system, name: cattle-cluster-agent}
  pods: {list: pods, side: downstream, namespace: cattle-system, labels: app=cattle-cluster-agent}
  image:
    value: deployment.spec.template | field("spec.containers[name=cluster-register].image") | first or ""
    placeholder: IMAGE
  fleet_image:
    holds: [{field: ., of: image, matches: &fleet_image '(^|[/-])fleet(-agent)?(:[^/]*|@.*)?$'}]
  usage_errors:
    logs: app=cattle-cluster-agent
    side: downstream
    namespace: cattle-system
    matches: *usage
  wrong:
    holds:
      - some: deployment
      - any:
          - expr: fleet_image
          - all: [{some: pods, where: [{not: {condition: Ready, status: true}}]}, {some: usage_errors}]
  rancher_cluster:
    get: clusters.management.cattle.io
    name: '{{ target.metadata.labels["management.cattle.io/cluster-name"] }}'
  disconnected:
    holds: [{condition: [Ready, Connected], status: false, of: rancher_cluster}]
  desired_image: {value: rancher_cluster.spec.desiredAgentImage != "fixed" and rancher_cluster.spec.desiredAgentImage}
  override: {value: rancher_cluster.spec.agentImageOverride or desired_image or "", placeholder: IMAGE}
  bad_override:
    holds: [{field: ., of: override, matches: *fleet_image}]
  agent_setting: {get: settings.management.cattle.io, name: agent-image}
  registry_setting: {get: settings.management.cattle.io, name: system-default-registry}
  default_image: {value: agent_setting.value or agent_setting.default or ""}
  own_registry: {value: rancher_cluster is seen and rancher_cluster.spec.importedConfig.privateRegistryURL}
  registry: {value: own_registry or registry_setting.value or ""}
  prefix: {value: 'registry ~ "/" if registry and registry not in default_image else ""'}
  expected_image:
    first:
      - {when: [{expr: override, if_unknown: false}, {not: {expr: bad_override}}], value: override}
      - {value: default_image and prefix ~ default_image}
    placeholder: the image of the Setting agent-image

detect:
  where:
    - expr: shared.agent_silent
    - {expr: disconnected, if_unknown: false}
  confirm: [{expr: wrong}]
  confirm_suffices: true
  # Fleet's agent does not use the tunnel, so its check-ins rule nothing out.
  if_named: [{not: {condition: Ready, status: true, of: rancher_cluster}}]
  evidence: "The Fleet agent of {{ target | path }} {{ shared.last_check_in }}."
  confirmed:
    - cattle-cluster-agent runs {{ image }}.
    - "{% if usage_errors %}It logs: {{ usage_errors[-1].text | excerpt }}{% endif %}"

steps:
  - id: check-image
    title: Which image does cattle-cluster-agent run?
    probe:
      that: [{expr: wrong}, {not: {expr: fleet_image}}]
      present: {say: "The Deployment names {{ image }}, but the program that runs is Fleet's agent. The registry has the wrong image under that name."}
      absent: {say: "It runs {{ image }}."}
      unknown: {say: Could not check the Deployment. That needs a context that reaches the cluster without Rancher.}
    teach: |
      Rancher's template sets no command, so the container runs whatever its image starts. The usage text tells you which program that is.
    quiz:
      question: cattle-cluster-agent exits with "--namespace or env NAMESPACE is required". What is wrong?
      answer: Its container runs the image of Fleet's agent
      why: That message belongs to Fleet's agent. Rancher's agent has no such option.
      wrong:
        - answer: Its Deployment lacks the variable NAMESPACE
          why: Adding it would start an extra Fleet agent and still no tunnel.
        - answer: Its token for the registration has expired
          why: The program exits before it contacts anyone.

  - id: clear-override
    title: Correct the override in Rancher
    if: the cluster in Rancher has an agentImageOverride or desiredAgentImage that names Fleet's image
    when: [{expr: bad_override, if_unknown: false}]
    manual:
      do: |
        An override in Rancher sets the image to {{ override }}, so Rancher would undo your change. Clear the override first, also in any tool that manages this cluster. Rancher then deploys cattle-cluster-agent with its default image.
      commands:
        - >-
          kubectl --context {{ context }} patch clusters.management.cattle.io {{ rancher_cluster.metadata.name }}
          --type merge -p '{"spec":{"agentImageOverride":"","desiredAgentImage":""} }'
    verify:
      within: 1m
      resolves: false
      stages:
        - see: Rancher no longer asks for Fleet's image
          that: [{not: {expr: bad_override}}]

  - id: ask-image
    title: Enter the correct image
    ask: image

  - id: set-image
    title: Set the image
    guards:
      - checks: the new image is not Fleet's
        that: [{not: {field: ., of: inputs.image, matches: *fleet_image}}]
        otherwise: "{{ inputs.image }} is Fleet's image too. Give the rancher-agent image of your Rancher version."
      - checks: Rancher will not put the wrong image back
        that: [{not: {expr: bad_override}, if_unknown: true}]
        otherwise: Rancher still asks for {{ override }}. Clear that override first.
      - checks: the image changes
        that: [{any: [{expr: inputs.image != image}, {not: {expr: wrong}}]}]
        otherwise: >-
          The Deployment already names {{ image }}. Fix that tag in the registry, then give the image with its
          digest, so that nodes do not use their cached copy.
    warnings:
      - when: [{expr: expected_image and inputs.image != expected_image}]
        say: Rancher expects {{ expected_image }}, and may change the image again once it is connected.
      - when: [{expr: shared.agent_silent}, {not: {expr: shared.safe_to_reconnect}}]
        say: "When the tunnel is back, Fleet may install its agent. {{ shared.warning_if_a_reconnect_would_uninstall }}"
      - when: [{expr: not agent.direct}]
        say: This context goes through Rancher, so it depends on this agent. Use a direct context if the write fails.
    fix:
      object: deployment
      set_image: {container: cluster-register, image: "{{ inputs.image }}"}
      risk: medium
      disrupts: cattle-cluster-agent restarts on {{ target | path }}. If an old pod still holds the tunnel, the tunnel disconnects for a moment.
      follow_up: Run triage again. A Fleet agent that waited for this tunnel may need a redeploy.
    verify:
      within: 10m
      stages:
        - see: The new pods are available
          that:
            - {not: {expr: fleet_image}}
            - {field: status.observedGeneration, of: deployment, equals: "{{ deployment.metadata.generation }}"}
            - {field: status.availableReplicas, of: deployment, is: set}
            - {field: status.unavailableReplicas, of: deployment, is: unset}
            - {none: pods, where: [{field: metadata.deletionTimestamp, is: unset}, {field: "spec.containers[name=cluster-register].image", differs_from: inputs.image}]}
        - see: Rancher does not report the cluster as disconnected
          that:
            - any:
                - {field: 'metadata.labels["management.cattle.io/cluster-name"]', is: unset}
                - {not: {expr: disconnected}}
    quiz:
      question: How do you put the right image back?
      answer: Set it on the Deployment, with a direct kubeconfig
      why: Rancher's proxy needs this agent, so only a direct connection works.
      wrong:
        - answer: Set it on the Deployment, with Rancher's kubeconfig
          why: That kubeconfig goes through Rancher's tunnel, which needs this agent.
        - answer: Redeploy the Fleet agent, from its Cluster object
          why: That is another agent, and Fleet reaches the cluster through the same tunnel.
          fix: {risk: medium, patch: {spec: {redeployAgentGeneration: 1}}}
