format: 1
id: fleet-pod-failing
title: One of Fleet's own pods does not start, or keeps crashing
summary: |
  An agent, a controller or a job cannot pull its image, runs out of memory or exits, or a controller has no pod at all. Fleet's objects keep their last status, so they can look healthy while nothing is synced or deployed.
versions: All. The Cluster has agentResources from 0.7, and the chart sets the containers' resources from 0.15.
cure: Mirror Fleet's images before each upgrade, leave room in memory limits, and alert on restarts in Fleet's namespaces.
sources: [https://github.com/rancher/fleet/blob/v0.16.1/charts/fleet/values.yaml]
symptoms:
  - '(fleet-agent|fleet-controller|gitjob|helmops).*(ImagePullBackOff|ErrImagePull|CrashLoopBackOff|OOMKilled)'
  - '(pulling|pull) image \S*/fleet(-agent)?:'
look_alikes:
  - {sign: The agent panics about its leader election after an upgrade to 0.12., runbook: agent-leader-election-panic}
  - {sign: gitjob cannot unmarshal perClusterState., runbook: gitrepo-status-shape}
  - {sign: The crashing pod is cattle-cluster-agent., runbook: cluster-agent-wrong-image}
  - {sign: The pod is Pending and has no node., runbook: fleet-pod-unschedulable}
  - {sign: A git job ran and failed., runbook: git-job-failed}
  - {sign: "The restarts are old, or there was only one."}
target: clusters.fleet.cattle.io
stage: [connected, controllers, built]
causes: [cluster-offline, stale-cluster-registrations, gitrepo-not-syncing, deletion-stuck]

message: crash_lines[-2:] | field("text") if faults else []
cases:
  - id: not-from-private-registry
    when:
      - {field: cause, of: fault, equals: image}
      - {field: image, of: fault, matches: '^(docker\.io/)?rancher/'}
      - {expr: private_registry, if_unknown: false}
    cause: The pod pulls from Docker Hub, although Rancher uses the registry {{ private_registry }}.
    do: >-
      Rancher passes its Setting system-default-registry on to Fleet's chart, so check that this upgrade has succeeded.
      A registry of one cluster only reaches Fleet as spec.privateRepoURL of its Cluster.
  - id: image-not-pulled
    when: [{field: cause, of: fault, equals: image}]
    cause: The registry does not have the image, or the node cannot reach the registry or log in to it.
    do: Copy the image to that registry, or give the nodes access to it.
  - id: out-of-memory
    when: [{field: cause, of: fault, equals: memory}]
    cause: The container is killed because it uses too much memory.
    do: Raise its memory limit where the pod's settings are kept.
  - id: image-scan-panics
    matches: &scan-panic 'controllers/image\.semverLatest\('
    fleet: "<0.9.1"
    example: 'github.com/rancher/fleet/internal/cmd/controller/controllers/image.semverLatest({0x2a1c0e8, 0x1}, {0xc000a3e000, 0x2, 0x2})'
    example_from: source
    cause: The controller panics because no tag of an image fits the semver range of an ImageScan. The range * fits no pre-release.
    do: >-
      Give the scan a range that fits a tag, such as ">= 0.0.0-0" for pre-releases. Change it in fleet.yaml, and in
      the ImageScan too, because the controller may not run long enough to sync the commit.
    commands: ["{{ kubectl | namespace }} get imagescans.fleet.cattle.io --all-namespaces"]
    bug: https://github.com/rancher/fleet/issues/2096
    fixed_in: [0.9.1, 0.10.0]
  - id: lease-lost
    matches: &lease-lost leader ?election lost|stopped leading
    example: 'level=fatal msg="leaderelection lost for fleet-agent-lock"'
    example_from: source
    cause: It could not renew its Lease in time.
    do: Look for a slow API server or etcd, or too little CPU. The chart's leaderElection values allow it more time.
  - id: cache-never-syncs
    matches: 'timed out waiting for cache to be synced for Kind \*?(?:\w+\.)?(?P<kind>\w+)'
    example: >-
      Error: failed to wait for bundle caches to sync kind source: *v1alpha1.Bundle: timed out waiting for cache to be
      synced for Kind *v1alpha1.Bundle
    example_from: report
    cause: >-
      It cannot list every {{ match.kind }} in time when it starts. A list fails if the CRD or a right is missing, if
      one stored object cannot be decoded, or if the objects are too many or too large for the API server.
    do: >-
      Time the first command, and look for "failed to list" in the log. If a CRD or a right is missing, install the
      charts fleet-crd and fleet at the same version. If the list is slow, check etcd and the API server. Do not
      delete Fleet's objects to shorten it, because that uninstalls workloads.
    commands: ['{{ kubectl | namespace }} get {{ match.kind | lower }} --all-namespaces -o name']
  - id: config-invalid
    matches: failed to load config
    example: '{"level":"error","logger":"setup","msg":"failed to load config","error":"error converting YAML to JSON: yaml: line 7: did not find expected key"}'
    example_from: captured
    cause: The controller cannot read the key config of the ConfigMap fleet-controller. Somebody has probably edited it by hand.
    do: Correct the JSON in that key. Make lasting changes in the values of Fleet's chart, which writes it.
    commands: ["{{ kubectl }} edit configmap fleet-controller"]
  - id: cannot-start
    when: [{field: cause, of: fault, equals: config}]
    cause: Kubernetes cannot create the container.
    do: Correct the Secret, ConfigMap or setting that the message names.
  - id: no-deployment
    when: [{expr: is_missing}]
    cause: The controller's Deployment was deleted, or is disabled in Fleet's chart.
    do: Install Fleet's chart again, at the same revision.
  - id: scaled-to-zero
    when: [{field: kind, equals: Deployment}, {expr: target.spec.replicas == 0}]
    cause: Somebody stopped this controller.
    do: Find out why, and then start it.
  - id: agent-scaled-to-zero
    when: [{expr: agent_stopped}]
    cause: Somebody stopped the agent. Fleet does not start it again, and goes on showing its last report.
    do: Find out why, and then start it. It applies every commit and every deletion since it stopped. {{ shared.reconnect_caution }}
  - id: agent-pod-security
    when: [{expr: agent_refused}, {field: ., of: agent_refusal, matches: violates PodSecurity}]
    cause: The cluster's Pod Security level refuses the agent's pod. A CIS profile turns that on.
    do: >-
      Exempt the namespace {{ agent.namespace }}, and under Rancher also cattle-system, in the cluster's admission
      configuration. A redeploy does not help. {{ shared.reconnect_caution }}
  - id: agent-pod-refused
    when: [{expr: agent_refused}]
    cause: A quota, a policy or a missing ServiceAccount keeps Kubernetes from creating the agent's pod.
    do: Correct what the message names. A redeploy does not help. {{ shared.reconnect_caution }}
  - id: pod-refused
    when: [{field: kind, equals: Deployment}, {expr: refusal}]
    cause: A quota, a policy or a missing ServiceAccount keeps Kubernetes from creating the pod.
    do: Correct what the message names.

inputs:
  memory_limit: {ask: "Which memory limit should the agent have? Twice the current limit is a good start.", type: quantity, pattern: '[1-9]\d{2,4}Mi|[1-9]\d?Gi'}

probes:
  agent_faults: {call: container_faults, side: downstream, with: {pods: shared.agent_pods}}
  agent_deployment: {get: deployments.apps, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}
  agent_statefulset: {get: statefulsets.apps, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}
  agent_workload: {value: agent_deployment or agent_statefulset}
  registry_setting: {get: settings.management.cattle.io, name: system-default-registry}
  private_registry: {value: registry_setting.value, placeholder: REGISTRY}
  # A StatefulSet only says so in an event.
  agent_events: {events: agent_workload, side: downstream, where: [{field: reason, equals: FailedCreate}]}
  agent_refusal: {value: '(agent_workload | condition("ReplicaFailure")).message or agent_events[-1].message'}
  agent_refused:
    holds: [{expr: shared.about_agent}, {expr: shared.agent_absent}, {expr: agent_refusal, if_unknown: false}]
  agent_trouble:
    first:
      - {when: [{expr: agent_stopped}], text: "{{ agent_workload | object }} is scaled to zero."}
      - {when: [{expr: agent_refused}], text: "Kubernetes cannot create its pod: {{ agent_refusal | excerpt }}"}
      - {value: description}
    placeholder: Its pod is stopped, refused or failing.
  agent_stopped:
    holds:
      - expr: shared.about_agent
      - {none: shared.agent_pods, where: [{field: metadata.deletionTimestamp, is: unset}], if_unknown: true}
      - {expr: agent_workload.spec.replicas == 0, if_unknown: false}
  management_faults: {call: container_faults, with: {pods: shared.own_pods}}
  faults:
    value: agent_faults if shared.about_agent else management_faults
    where:
      - any: [{field: running, is: unset}, {field: crashed, newer_than: 15m}]
      # It failed at its start, and has got past that. Rancher can install Fleet before Fleet's CRDs.
      - not: {all: [{not: {field: lasted, is: absent}}, {field: lasted, below: 10}, {field: running_since, older_than: 1m}]}
  # A new container may crash once or twice while it waits for something.
  lasting:
    holds:
      - some: faults
        where:
          - {field: created, older_than: 30s}
          - any: [{field: created, older_than: 3m}, {field: cause, in: [image, config]}, {field: restarts, above: 2}]
  fault: {value: "faults[0]"}
  doubled_limit: {value: '(((fault.memory_limit | bytes) / 524288) | int) ~ "Mi"', placeholder: DOUBLED_LIMIT}
  unfinished_restores: {value: shared.restores, where: [{not: {condition: Ready, status: true}}]}
  description: {text: "The container {{ fault.container }} of the pod {{ fault.pod }} {{ trouble }}"}
  trouble:
    first:
      - {when: [{field: cause, of: fault, equals: image}], text: "cannot pull {{ fault.image }} ({{ fault.reason }})."}
      - when: [{field: cause, of: fault, equals: config}]
        text: "cannot be started: {{ fault.message | default(fault.reason) | excerpt }}"
      - when: [{field: cause, of: fault, equals: memory}]
        text: >-
          runs out of memory, with {{ "a limit of " ~ fault.memory_limit if fault.memory_limit else "no limit" }}
          and {{ fault.restarts | count("restart") }}.
      - text: keeps exiting, with {{ fault.restarts | count("restart") }}.
    placeholder: cannot pull its image, cannot start, runs out of memory or keeps exiting.
  missing_controllers: {call: missing_controllers}
  is_missing:
    holds: [{field: kind, equals: Deployment}, {field: spec, is: absent}]
  unavailable:
    holds: [{field: kind, equals: Deployment}, {field: spec.replicas, is: set}, {field: status.availableReplicas, is: unset}]
  # Depending on its strategy, a Deployment without any pod can still say Available.
  unavailable_for_minutes:
    holds:
      - expr: unavailable
      - {age: "> 3m"}
      - any:
          - {condition: Available, status: false, older_than: 3m}
          - all: [{not: {condition: Available, status: false}}, {none: shared.own_pods, where: [{age: "< 3m"}]}]
  unscheduled:
    holds: [{some: shared.own_pods, where: [{condition: PodScheduled, status: false}, {field: metadata.deletionTimestamp, is: unset}]}]
  refusal: {value: '(target | condition("ReplicaFailure")).message'}
  stuck_pods: {value: shared.own_pods, where: [{field: metadata.deletionTimestamp, is: set}]}
  starting: {value: 'shared.own_pods | field("status.containerStatuses[].state.waiting.reason") | unique | list'}
  pod_warnings: {events: shared.own_pods, where: [{field: type, equals: Warning}]}
  deployment_complaints: {value: target.status.conditions, where: [{field: status, equals: "False"}]}
  pull_errors: {events: shared.own_pods, where: &pull-failed [{field: message, matches: Failed to pull image}]}
  agent_pull_errors: {events: shared.agent_pods, side: downstream, where: *pull-failed}
  pull_error: {value: "(agent_pull_errors if shared.about_agent else pull_errors)[-1].message"}
  controller_errors:
    logs: app={{ target.spec.template.metadata.labels.app }}
    namespace: "{{ target.metadata.namespace }}"
    matches: &last-words ['^panic|^Error: |level=fatal|^F\d{4} |failed to start|problem running manager|"logger":"setup".*"error"', *lease-lost, *scan-panic]
  agent_errors: {logs: app=fleet-agent, side: downstream, namespace: "{{ agent.namespace }}", matches: *last-words}
  crash_lines:
    value: agent_errors if shared.about_agent else controller_errors
    where: [{field: pod, equals: "{{ fault.pod }}"}, {field: container, equals: "{{ fault.container }}"}]

detect:
  # An agent checks in at every start, so one that keeps crashing may never fall silent.
  - where: [{expr: shared.agent_silent}]
    confirm:
      - any:
          - expr: lasting
          - all: [{some: faults}, {expr: shared.agent_silent}]
          - expr: agent_stopped
          - expr: agent_refused
    confirm_suffices: true
    if_named: [{field: metadata.deletionTimestamp, is: unset}]
    evidence: "The agent of {{ target | path }} {{ shared.last_check_in }}."
    confirmed: "{{ agent_trouble }}"
  - target: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: spec.template.metadata.labels.app, in: [fleet-controller, gitjob, helmops]}
      - any: [{expr: target.spec.replicas == 0}, {expr: lasting}]
    if_named: [{some: faults}]
    affects: shared.controller_work
    evidence:
      - '{{ description if faults else (target | path) ~ " is scaled to zero." }}'
      - "{% if faults and crash_lines %}Its last error is: {{ crash_lines[-1].message | excerpt }}{% endif %}"
  - target: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: spec.template.metadata.labels.app, in: [fleet-controller, gitjob, helmops]}
      - any:
          - expr: unavailable_for_minutes
          - all: [{expr: unavailable}, {condition: ReplicaFailure, status: true, older_than: 30s}]
      - {not: {expr: unscheduled}, if_unknown: true}
    if_named: [{field: spec.template.metadata.labels.app, in: [fleet-controller, gitjob, helmops]}, {expr: unavailable}]
    affects: shared.controller_work
    evidence:
      - "{{ target | path }} has no available pod."
      - "{% if refusal %}Kubernetes cannot create one: {{ refusal | excerpt }}{% endif %}"
      - "{% if stuck_pods %}The pod {{ stuck_pods | listing }} is stuck in Terminating.{% endif %}"
      - "{% if starting %}Its containers wait with the reason {{ starting | listing }}.{% endif %}"
      - "{% if pod_warnings %}The latest warning is: {{ pod_warnings[-1].message | excerpt }}{% endif %}"
      - "{% if deployment_complaints %}{{ deployment_complaints | field('message') | join(' ') | excerpt }}{% endif %}"
  - target: deployments.apps
    missing: missing_controllers
    where: [{expr: is_missing}]
    affects: shared.all_gitrepos if target.metadata.name == "gitjob" else []
    evidence: The Deployment {{ target | path }} does not exist, so that part of Fleet is not working.
  # A job that starts and fails is the GitRepo's fault, and not the pod's.
  - target: gitrepos.fleet.cattle.io
    where:
      - some: shared.active_git_jobs
      - &cannot-pull {some: faults, where: [{field: cause, equals: image}, {field: created, older_than: 30s}]}
    evidence: "The git job does not start. {{ description }}"
  - target: jobs.batch
    namespace: "{{ fleet.namespace }}"
    where: [{field: spec.template.metadata.labels.app, equals: fleet-job}, *cannot-pull]
    evidence: "{{ description }}"

steps:
  - id: reinstall-controller
    title: Reinstall the controller
    if: the controller's Deployment does not exist
    when: [{expr: is_missing, if_unknown: false}]
    manual:
      do: |
        Fleet's Helm chart creates this Deployment. Find out who removed it, because the chart's values gitops.enabled and helmops.enabled can also disable it. If they do, correct {{ shared.chart_values_home }}.
        Otherwise the first command shows the release's newest revision, and the second installs that same revision again. It restores every object of Fleet's chart, and so restarts each controller that was changed by hand. The controller then applies every commit and every deletion since it stopped.
      commands:
        - helm --kube-context {{ context }} -n {{ target.metadata.namespace }} history fleet
        - helm --kube-context {{ context }} -n {{ target.metadata.namespace }} rollback fleet REVISION --no-hooks
    verify: &available
      within: 10m
      hold: 1m
      target_goes: true
      stages: [{see: The controller has an available pod, that: [{field: status.availableReplicas, is: set}]}]
    then: end

  - id: unblock-controller
    title: Fix what blocks the controller's pod
    if: the controller has no available pod, and no container fails
    when: [{expr: unavailable, if_unknown: false}, {not: {expr: faults}, if_unknown: true}]
    manual:
      do: |
        No container of {{ target | path }} crashes, but it has no available pod. The commands show Kubernetes' reason, and change nothing.
      either:
        - if: the Deployment has the condition ReplicaFailure
          when: [{expr: refusal}]
          do: |
            Kubernetes cannot create the pod: {{ refusal | excerpt }}
            Raise the quota, or correct the policy or ServiceAccount that this message names. Kubernetes can take 15 minutes to try again.
        - if: a pod is Terminating
          when: [{some: stuck_pods, if_unknown: false}]
          do: The pod {{ stuck_pods | listing }} is stuck in Terminating. Check that its node {{ stuck_pods[0].spec.nodeName }} is ready.
        - do: Look for a volume that does not mount, a network plugin that fails, or a failing readiness probe.
      also: [{do: "When the controller is back, it applies every commit and every deletion since it stopped."}]
      commands:
        - "{{ kubectl }} describe deployment {{ target.metadata.name }}"
        - "{{ kubectl }} get events --field-selector type=Warning"
    verify: *available
    then: end

  - id: start-agent
    title: Start the agent
    if: the agent is scaled to zero
    when: [{expr: agent_stopped}]
    explain: |
      Somebody stopped this agent, perhaps to protect a change by hand or during a restore. Find out why before you start it.
    guards:
      - checks: every Bundle for this cluster has its BundleDeployment
        that: [{expr: shared.safe_to_reconnect}]
        otherwise: >-
          An agent that connects uninstalls each release that has no BundleDeployment, and this cluster may lack some.
          Run `fleetmedic triage` on the management cluster, and fix that first.
    remember: {last_seen: cluster.status.agent.lastSeen}
    fix:
      object: agent_workload
      patch: {spec: {replicas: 1}}
      risk: medium
      disrupts: The agent applies every commit and every deletion since it stopped.
    verify:
      stages:
        - {see: The agent's pod is ready, that: [{expr: shared.own_pods_ready}]}
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, of: cluster, is: set, differs_from: before.last_seen}]
    then: end

  - id: admit-agent
    title: Let Kubernetes create the agent's pod
    if: Kubernetes refuses the agent's pod
    when: [{expr: agent_refused, if_unknown: false}]
    manual:
      do: "{{ shared.warning_if_a_reconnect_would_uninstall }}"
      with_cause: true
      also: [{do: Kubernetes can take 15 minutes to try again.}]
    remember: {last_seen: cluster.status.agent.lastSeen}
    verify:
      within: 20m
      stages:
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, of: cluster, is: set, differs_from: before.last_seen}]
    then: end

  - id: check-pods
    title: Which container fails?
    probe:
      that: [{some: faults}]
      present: {say: "{{ description }}"}
      absent: {say: No container is failing now., goto: scale-up}
      unknown: {say: Could not check the pods. Run this again with --downstream-context., end: could-not-tell}
    teach: |
      Look at every container and init container, and at the last state as well as the current one. A container that is killed for using too much memory is Running again a moment later, and logs nothing about it.
    quiz:
      question: A container has restarted 14 times, and its log just stops. Where is the reason?
      answer: In the last state in the container's status
      why: The kernel kills without warning, and only the kubelet records OOMKilled.
      wrong:
        - answer: In the Ready condition of the Fleet Cluster
          why: That only summarizes the last reported state of the bundles.
        - answer: In the container's log, with debug logging on
          why: A killed process logs nothing, and debug logs can hold tokens.

  - id: mend-image
    title: Make the image available
    if: the image cannot be pulled
    when: [{field: cause, of: fault, equals: image}]
    manual:
      do: |
        {{ shared.warning_for_an_agent }}
        {% if pull_error is seen and pull_error %}The node reports: {{ pull_error | excerpt }}
        {% endif %}Copy {{ fault.image }} to that registry, or give the nodes access to it. That restarts nothing, and the node retries within five minutes. An edit of the workload would be overwritten.
      either:
        - if: Fleet runs under Rancher
          when: [{expr: fleet.rancher}]
          do: >-
            Change the registry only in a maintenance window. Rancher's setting system-default-registry restarts every
            provisioned RKE2 or K3s cluster that has no registry of its own, node by node, and drains the nodes if the
            cluster is configured to drain. Changing a provisioned cluster's own registry does the same to that cluster.
        - do: >-
            If the registry is wrong, the Cluster's privateRepoURL changes it for one agent.
            global.cattle.systemDefaultRegistry in Fleet's chart changes it for all, and restarts the controllers and the agents.
      commands:
        - "{{ shared.pods_kubectl }} describe pod {{ fault.pod }}"
    remember: &last-seen {last_seen: target.status.agent.lastSeen}
    verify: &recovered
      within: 20m
      hold: 2m
      target_goes: true
      stages:
        - {see: No container fails or has crashed recently, that: [{none: faults}]}
        - see: The agent, controller or job works again
          that:
            - any:
                - all:
                    - {field: kind, equals: Cluster}
                    - {field: status.agent.lastSeen, is: set, differs_from: before.last_seen}
                    - expr: shared.own_pods_ready
                - all: [{field: kind, equals: Deployment}, {expr: shared.own_pods_ready}]
                - all: [{field: kind, equals: GitRepo}, {none: shared.active_git_jobs}, {expr: shared.repo_synced}]
                - all: [{field: kind, equals: Job}, {field: status.active, is: unset}, {field: status.failed, is: unset}]
    then: end
    quiz:
      question: After an upgrade the agent is in ImagePullBackOff behind a private registry. What helps?
      answer: Copy the new image to the registry
      why: The node keeps trying, and starts the pod as soon as the image is there.
      wrong:
        - answer: Redeploy the agent from its Cluster
          why: The new pod asks for the same image, and any old pod that still worked is removed.
          fix: {risk: medium, object: cluster, patch: {spec: {redeployAgentGeneration: 1}}}
        - answer: Put the old tag into its workload
          why: Fleet sets the new tag again.

  - id: read-crash
    title: Fix the cause of the crashes
    if: the container exits or cannot be created
    when: [{field: cause, of: fault, in: [crash, config]}]
    manual:
      do: |
        {{ shared.warning_for_an_agent }}
        {% if crash_lines is seen and crash_lines %}Its last error: {{ crash_lines[-1].text | excerpt }}
        {% endif %}Read the pod's events and the log of its previous run, and fix the errors in them. You can pipe that log into `fleetmedic search -`. Kubernetes restarts the container by itself.
      with_cause: true
      commands:
        - "{{ shared.pods_kubectl }} describe pod {{ fault.pod }}"
        - "{{ shared.pods_kubectl }} logs {{ fault.pod }} -c {{ fault.container }} --previous"
    remember: *last-seen
    verify: *recovered
    then: end

  - id: give-agent-memory
    title: Give the agent more memory, in two places
    if: an agent that registered itself reaches its memory limit
    when: [{field: memory_limit, of: fault, is: set}, {expr: shared.agent_registered_itself}]
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        This agent registered itself, and its Helm chart has no value for memory. The first command doubles the limit in the Cluster, so that the change is kept. The agent only gets that setting once it runs, so the second command makes the same change in its workload. Only the agent restarts.
        {% if fault.pod == "fleet-agent-0" %}Then delete the pod fleet-agent-0. A StatefulSet does not replace a pod that is not ready.{% endif %}
      commands:
        - >-
          {{ kubectl }} patch clusters.fleet.cattle.io {{ target.metadata.name }}
          --type merge -p {{ "spec: {agentResources: {limits: {memory: " ~ doubled_limit ~ "} } }" }}
        - >-
          {{ shared.pods_kubectl }} set resources {{ shared.agent_workload_name }}
          --limits memory={{ doubled_limit }}
    remember: *last-seen
    verify: *recovered
    then: end

  - id: check-owner
    title: Can the limit be raised in the Fleet Cluster?
    probe:
      that: [{field: kind, equals: Cluster}, {field: memory_limit, of: fault, is: set}, {expr: shared.agent_set_by_cluster}]
      present: {say: Yes. The Cluster's spec.agentResources sets the limit.}
      absent: {say: No. A change to the Fleet Cluster would be overwritten or would not help., goto: give-memory}
      unknown: {say: Could not check this., goto: give-memory}

  - {id: choose-limit, title: Choose a limit, ask: memory_limit}

  - id: raise-limit
    title: Raise the agent's memory limit
    guards:
      - checks: the new limit is higher
        that: [{expr: (inputs.memory_limit | bytes) > (fault.memory_limit | bytes)}]
        otherwise: The agent already has {{ fault.memory_limit }}. Choose more than that.
      - checks: every Bundle for this cluster has its BundleDeployment
        that: [{expr: shared.safe_to_reconnect}]
        otherwise: >-
          {{ target | path }} has no BundleDeployment for {{ shared.at_risk | listing }}. An agent
          that connects now would uninstall those workloads. `fleetmedic triage` shows the cause.
    remember: *last-seen
    fix:
      patch: {spec: {agentResources: {limits: {memory: "{{ inputs.memory_limit }}"}}}}
      risk: medium
      disrupts: Fleet reinstalls the agent of {{ target | path }}. Workloads keep running.
    verify: *recovered
    then: end

  - id: give-memory
    title: Give the container more memory
    manual:
      do: "{{ shared.warning_for_an_agent }}"
      either:
        - if: the container has a memory limit
          when: [{field: memory_limit, of: fault, is: set}]
          do: >-
            Raise the limit from {{ fault.memory_limit }} in {{ shared.pod_settings_home }}. If it is not set there, look
            for a LimitRange in {{ shared.pods_namespace }}. {{ shared.pod_settings_reach }}
        - do: The container has no limit, so its node ran out of memory. Free memory on that node, or add a larger node.
      commands:
        - "{{ shared.pods_kubectl }} describe limitranges"
    remember: *last-seen
    verify: *recovered
    then: end

  - id: scale-up
    title: Start the controller
    if: the controller is scaled to zero
    when: [{field: kind, equals: Deployment}, {field: spec.replicas, equals: 0}]
    explain: |
      Somebody stopped this controller, and nothing starts it by itself. Find out why before you start it.
    guards:
      - checks: no restore is in progress
        that: [{none: unfinished_restores, where: [{age: "< 2h"}]}]
        otherwise: >-
          A Restore from the last two hours has not finished, and the controller would act on partly restored
          objects. A Restore does not start Fleet's controllers, so run this again when it is done.
    warnings:
      - when: [{some: unfinished_restores}]
        say: The Restore {{ unfinished_restores | listing }} never finished. Check that it is not still being retried.
    fix:
      patch: {spec: {replicas: 1}}
      risk: medium
      disrupts: The controller applies every commit and every deletion since it stopped.
    verify:
      hold: 1m
      stages: [{see: The controller is ready, that: [{expr: shared.own_pods_ready}]}]
