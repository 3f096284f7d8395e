format: 1
id: workload-not-ready
title: A bundle is deployed, but its workload does not become ready
summary: |
  Fleet has done its part: Helm has applied the bundle. A pod or another resource of the bundle does not become ready on the downstream cluster. Bundles that depend on it wait, and a rollout in partitions stops.
versions: All.
cure: Deploy each commit to a test cluster first, and limit a rollout with rolloutStrategy.
sources: [https://fleet.rancher.io/ref-status-fields]
symptoms: ['NotReady\(\d+\)', '\[progressing(,error)?\]']
look_alikes:
  - {sign: "The rollout is a few minutes old, and no pod fails. Triage lists it as in progress."}
  - {sign: Helm has refused the bundle., runbook: manifest-rejected}
  - {sign: The workload runs but differs from Git., runbook: bundle-modified-drift}
  - {sign: The pod is one of Fleet's own., runbook: fleet-pod-failing}
target: bundledeployments.fleet.cattle.io
stage: ready
after: [cluster-offline, dependency-blocked, rollout-stalled]

message: [report, 'warnings | field("message")']
cases:
  - id: image-not-found
    matches: 'Failed to pull image "(?P<image>[^"]+)".*(not found|manifest unknown|name unknown)'
    unless: &fleets-own '/fleet(-agent)?:'
    when: [&cannot-pull {field: cause, of: fault, equals: image}]
    example: 'Failed to pull image "registry.example.com/shop/web:9.9": registry.example.com/shop/web:9.9: not found'
    example_from: source
    cause: The registry does not have {{ match.image }}.
    do: Push that image, or correct its name or tag in Git.
  - id: pull-secret-loses-type
    fleet: ">=0.14.0,<0.14.2"
    matches: &login-refused 'Failed to pull image "[^"]+".*(unauthorized|access denied|authorization failed|no basic auth|40[13] )'
    unless: *fleets-own
    when:
      - *cannot-pull
      - some: target.spec.options.downstreamResources
        where: [{expr: 'item.name in (pods | field("spec.imagePullSecrets[].name"))'}]
    example: 'Failed to pull image "registry.example.com/shop/web:1.2": no basic auth credentials'
    example_from: source
    cause: Fleet copies the pod's imagePullSecret with the type Opaque, so the node pulls without that login.
    do: >-
      Create the pull Secret on the downstream cluster yourself, under a new name, and use that name in the pod. The
      type of an existing copy cannot be changed.
    bug: https://github.com/rancher/fleet/pull/4496
    fixed_in: [0.14.2, 0.15.0]
  - id: image-login-refused
    matches: *login-refused
    unless: *fleets-own
    when: [*cannot-pull]
    example: 'Failed to pull image "registry.example.com/shop/web:1.2": pull access denied, repository does not exist or may require authorization'
    example_from: source
    cause: The registry refuses the node's login, or hides an image that does not exist.
    do: Check the image's name, and give the pod a working imagePullSecret in its namespace.
  - id: image-not-pulled
    when: [*cannot-pull]
    cause: The node cannot pull {{ fault.image }}.
    do: Read the pod's events for the registry's answer. Check the image's name, and that the node can reach the registry.
  - id: out-of-memory
    when: [{field: cause, of: fault, equals: memory}]
    cause: The container {{ fault.container }} is killed because it uses too much memory.
    do: Raise resources.limits.memory in Git, or revert the commit that made it use more.
  - id: must-not-run-as-root
    when: [{field: message, of: fault, matches: has runAsNonRoot}]
    cause: The pod sets runAsNonRoot, but the image of {{ fault.container }} runs as root or has no numeric user.
    do: Set securityContext.runAsUser to a number that the image can run as.
  - id: container-config
    when: [{field: cause, of: fault, equals: config}]
    cause: Kubernetes cannot create the container {{ fault.container }}.
    do: Create the Secret or ConfigMap that the message names on the downstream cluster, or correct the reference in Git.
  - id: liveness-fails
    matches: Liveness probe failed
    when: [{field: cause, of: fault, equals: crash}]
    example: 'Liveness probe failed: Get "http://10.42.0.7:8080/healthz": dial tcp 10.42.0.7:8080: connect: connection refused'
    example_from: source
    cause: Kubernetes keeps stopping the container {{ fault.container }}, because its liveness probe fails.
    do: Check the probe's port and path. If the program starts slowly, give it a startupProbe.
  - id: command-not-found
    when: [{field: cause, of: fault, equals: crash}, {field: message, of: fault, matches: 'executable file not found|exec: .*no such file'}]
    cause: The image of {{ fault.container }} does not have the program that its command names.
    do: Correct command in the pod's template, or use the image that has that program.
  - id: container-exits
    when: [{field: cause, of: fault, equals: crash}]
    cause: The program in the container {{ fault.container }} keeps exiting.
    do: Fix the error in its log, or revert the commit.
    commands:
      - "{{ pods_kubectl }} logs {{ fault.pod }} -c {{ fault.container }} --previous"
  - id: quota-exceeded
    matches: 'pods "[^"]+" is forbidden: (exceeded|failed) quota: (?P<quota>[\w.-]+)'
    example: >-
      deployment.apps shop/web [progressing,error] pods "web-7bc8f4864f-tk6m2" is forbidden: exceeded quota: team,
      requested: pods=1, used: pods=0, limited: pods=0, Replicas: 0/1
    example_from: captured
    cause: The ResourceQuota {{ match.quota }} does not allow the new pod.
    do: Raise the quota, or change what the pod requests. A rolling update needs room for the old and the new pods.
    commands: ["{{ pods_kubectl }} describe resourcequotas"]
  - id: security-label-ignored
    fleet: &ignores-labels [">=0.12.15,<0.13.0", ">=0.13.11,<=0.13.15", ">=0.14.6,<=0.14.10", ">=0.15.2,<=0.16.1"]
    matches: &violates 'pods "[^"]+" is forbidden: violates PodSecurity "(?P<level>[^"]+)"'
    when:
      - &asks-for-less {field: ., of: wanted_level, in: [privileged, baseline]}
      - {expr: wanted_level not in refused_levels}
    example: 'pods "node-agent-x7k2p" is forbidden: violates PodSecurity "baseline:latest": host namespaces (hostPID=true)'
    example_from: source
    cause: >-
      namespaceLabels asks for the Pod Security level {{ wanted_level }}, but this version of Fleet drops all
      pod-security labels from it. The namespace still enforces {{ match.level }}.
    do: &set-label >-
      Ask the namespace's owner to set the label pod-security.kubernetes.io/enforce on the downstream cluster. It
      applies to every pod there, and this version of Fleet leaves it in place. Keep it in namespaceLabels too.
      No release up to 0.16.1 has the fix.
    commands: &show-labels
      - "{{ agent.kubectl | namespace }} get namespace {{ target.status.nonReadyStatus[0].namespace }} --show-labels"
    bug: &label-bug https://github.com/rancher/fleet/issues/5550
  - id: pod-security
    matches: *violates
    example: >-
      deployment.apps shop/web [progressing,error] pods "web-7bc8f4864f-tk6m2" is forbidden: violates PodSecurity
      "restricted:latest": allowPrivilegeEscalation != false
    example_from: source
    cause: The pod does not meet the namespace's Pod Security level {{ match.level }}.
    do: Set the securityContext fields that the message lists. Lower the level only if the namespace's owner agrees.
  - id: service-account-missing
    matches: 'error looking up service account (?P<account>\S+): serviceaccount'
    example: >-
      deployment.apps shop/web [progressing,error] pods "web-7bc8f4864f-" is forbidden: error looking up service
      account shop/web: serviceaccount "web" not found
    example_from: source
    cause: The pod names the ServiceAccount {{ match.account }}, which does not exist.
    do: Add the ServiceAccount to the bundle, or correct serviceAccountName.
  - id: outside-limit-range
    matches: 'pods "[^"]+" is forbidden: \[?(maximum|minimum) \S+ usage per (Container|Pod)'
    example: >-
      deployment.apps shop/web [progressing,error] pods "web-7bc8f4864f-tk6m2" is forbidden: maximum memory usage per
      Container is 256Mi, but limit is 1Gi
    example_from: source
    cause: The pod's requests or limits are outside the namespace's LimitRange.
    do: Change the resources in Git to fit, or ask the namespace's owner to widen the LimitRange.
    commands: ["{{ pods_kubectl }} describe limitranges"]
  - id: class-missing
    matches:
      - 'forbidden: no (?P<kind>PriorityClass) with name (?P<name>\S+) was found'
      - 'pod rejected: (?P<kind>RuntimeClass) "(?P<name>[^"]+)" not found'
    example: 'deployment.apps shop/web [progressing,error] pods "web-7bc8f4864f-" is forbidden: no PriorityClass with name high was found'
    example_from: source
    cause: The pod names the {{ match.kind }} {{ match.name }}, which this cluster does not have.
    do: Deploy that class first, or remove its name from the pod's template.
  - id: pod-denied
    matches: '(progressing,error\]|Error creating:|create Pod \S+ in StatefulSet).*(admission webhook|ValidatingAdmissionPolicy) \W(?P<policy>[\w.-]+).* denied'
    example: >-
      deployment.apps shop/web [progressing,error] admission webhook "policy.example.com" denied the request: images
      must be signed
    example_from: source
    cause: The cluster accepted the workload, but the policy {{ match.policy }} rejects its pods.
    do: Change the pod's template to comply, or ask the policy's owner for an exception.
  - id: storage-class-missing
    matches: 'storageclass\.storage\.k8s\.io "(?P<name>[^"]+)" not found'
    example: 'storageclass.storage.k8s.io "fast-ssd" not found'
    example_from: source
    cause: A PersistentVolumeClaim names the StorageClass {{ match.name }}, which this cluster does not have.
    do: >-
      Create that StorageClass, or use one that the cluster has. A claim cannot change its class, so give it a new name
      too. That loses nothing while it is Pending.
    commands: ["{{ agent.kubectl | namespace }} get storageclasses"]
  - id: volume-not-bound
    when: [{field: ., of: scheduling, matches: unbound .*PersistentVolumeClaim|persistentvolumeclaim .* not found}]
    cause: The pod waits for a PersistentVolumeClaim that has no volume.
    do: Check that the claim exists, and that its StorageClass exists on this cluster and can create volumes.
    commands: ["{{ pods_kubectl }} describe persistentvolumeclaims"]
  - id: nodes-too-small
    when: [{field: ., of: scheduling, matches: 'Insufficient \S+'}]
    cause: No node has enough {{ scheduling | capture("Insufficient ([\\w./-]*\\w)") }} left for what the pod requests.
    do: Lower resources.requests in Git, or add a node that is large enough.
  - id: no-node-selected
    when: [{field: ., of: scheduling, matches: "node affinity/selector"}]
    cause: No node that can take the pod matches its nodeSelector or node affinity.
    do: Correct the selector in Git, or label a node. A new label can also bring other pods to that node.
    commands: ["{{ agent.kubectl | namespace }} get nodes --show-labels"]
  - id: no-node
    when: [{some: unscheduled}]
    cause: No node can run the pod.
    do: Fix the reason that the scheduler gives. Add a node, or correct the pod's requests, selector or tolerations.
  - id: volume-not-mounted
    matches: 'MountVolume\.\w+ failed for volume "(?P<volume>[^"]+)"|Multi-Attach error for volume'
    example: 'MountVolume.SetUp failed for volume "config" : configmap "web-config" not found'
    example_from: source
    cause: The node cannot mount a volume of the pod.
    do: Create the Secret or ConfigMap that the event names, or free the volume on the node that still has it.
  - id: probe-fails
    matches: '(?P<probe>Readiness|Startup) probe failed'
    example: 'Readiness probe failed: HTTP probe failed with statuscode: 503'
    example_from: source
    cause: The container runs, but its {{ match.probe | lower }} probe fails.
    do: Check the probe's port and path, and whatever the application needs before it reports ready.
  - id: job-failed
    matches: 'job\.batch (?P<job>\S+) .*(Job Failed|backoff limit)'
    example: 'job.batch shop/migrate error] Job Failed. failed: 1/1'
    example_from: source
    cause: The Job {{ match.job }} has failed, and Kubernetes does not run it again.
    do: Fix the error in its pod's log. A Job cannot be changed, so give it a new name in Git.
  - id: failed-false-read-as-error
    fleet: <0.13.0
    matches: 'helmchart\.helm\.cattle\.io (?P<object>\S+) \[?error\] Resource is current'
    example: 'helmchart.helm.cattle.io kube-system/logging error] Resource is current'
    example_from: report
    cause: >-
      The HelmChart {{ match.object }} has the condition Failed=False, which means that it is fine. This version of
      Fleet reads that as an error.
    do: Add this to {{ shared.deployment_options_file }}. Do not redeploy the workload.
    snippet: |
      ignore:
        conditions:
          - type: Failed
            status: "False"
    bug: https://github.com/rancher/fleet/issues/3342
    fixed_in: [0.13.0]
  - id: healthy-read-as-failed
    matches: '(?P<kind>\S+) (?P<object>\S+) \[?error\] Resource is (current|Ready)'
    example: 'helmchart.helm.cattle.io shop/certs error] Resource is current'
    example_from: report
    cause: Fleet takes a condition of {{ match.object }} for an error, although the object reports that it is fine.
    do: >-
      Check the object's own status. If it is healthy, list that condition under ignore.conditions in
      {{ shared.deployment_options_file }}. Do not redeploy the workload.
  # A DaemonSet or a StatefulSet reports a refused pod only in its events.
  - id: security-label-probably-ignored
    fleet: *ignores-labels
    when:
      - *asks-for-less
      - {field: ., of: report, matches: '(daemon|stateful)set\.apps \S+ \S+ (Current|Replicas): 0/'}
      - {none: warnings, if_unknown: true}
      - {none: pods, if_unknown: true}
    cause: >-
      No pod has been created, probably because Pod Security refuses it. namespaceLabels asks for the level
      {{ wanted_level }}, but this version of Fleet drops all pod-security labels from it.
    do: *set-label
    commands: *show-labels
    bug: *label-bug

probes:
  wanted_level: {value: 'target.spec.options.namespaceLabels["pod-security.kubernetes.io/enforce"]', placeholder: LEVEL}
  refusal_texts: {value: '[report] + (warnings | field("message") if warnings is seen else [])'}
  refused_levels: {value: 'refusal_texts | join(" ") | capture_all("violates PodSecurity .(\\w+)")'}
  report: {value: (target | condition("Ready")).message | default("no message")}
  is_rolling_out:
    holds:
      - {field: status.ready, is: unset}
      - {field: status.appliedDeploymentID, is: set}
      - any:
          - {field: stage, of: delivery, equals: ready}
          # A pause holds the next version back, and this one goes on failing.
          - all:
              - {field: stage, of: delivery, equals: released}
              - not: {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}
              - not: {condition: [Deployed, Installed], status: false}
  workloads: {call: unready_workloads, side: downstream, with: {deployment: target}}
  workload: {value: "workloads[0]"}
  workload_pods: {list: pods, side: downstream, namespace: "{{ workload.namespace }}", labels: "{{ workload.selector }}"}
  pods:
    value: workload_pods if workload else []
    where: [{field: metadata.deletionTimestamp, is: unset}, {not: {condition: Ready, status: true}}]
  pods_kubectl: {value: 'agent.kubectl | namespace(target.status.nonReadyStatus[0].namespace)'}
  all_faults: {call: container_faults, side: downstream, with: {pods: pods}}
  # A Secret that the pod needs may be a few seconds behind it, and so may a new node.
  faults:
    value: all_faults
    where: [{any: [{field: cause, not_equals: config}, {field: created, older_than: 30s}]}]
  fault: {value: "faults[0]"}
  unscheduled: {value: pods, where: [{condition: PodScheduled, status: false, older_than: 30s}]}
  new_nodes: {events: "unscheduled[:3]", side: downstream, where: [{field: reason, in: [TriggeredScaleUp, Nominated]}]}
  scheduling: {value: '(unscheduled[0] | condition("PodScheduled")).message'}
  warnings:
    events: "(target.status.nonReadyStatus | default([]))[:3] + pods[:3]"
    side: downstream
    where: [{field: type, equals: Warning}, {not: {field: time, older_than: 20m}}]
  refusals:
    value: warnings
    where:
      - {field: reason, in: [FailedCreate, FailedMount, ProvisioningFailed]}
      - {field: message, matches_cases_of: workload-not-ready}
      - {field: time, after: delivery.since}
  pull_errors: {value: warnings, where: [{field: message, matches: Failed to pull}]}
  log: {logs: "{{ workload.selector }}", side: downstream, namespace: "{{ workload.namespace }}", since: 1d}
  last_lines:
    value: log
    where: [{field: pod, equals: "{{ fault.pod }}"}, {field: container, equals: "{{ fault.container }}"}]
  seen_downstream:
    first:
      - when: [{expr: pods is not seen}]
        text: Could not check its pods. A --downstream-context for this cluster shows why they fail.
      - when: [*cannot-pull]
        text: >-
          The pod {{ fault.pod }} cannot pull {{ fault.image }}:
          {{ (pull_errors is seen and pull_errors[-1].message or fault.reason) | excerpt }}
      - when: [{field: cause, of: fault, equals: config}]
        text: "The pod {{ fault.pod }} cannot start: {{ fault.message | default(fault.reason) | excerpt }}"
      - when: [{expr: fault}]
        text: >-
          The container {{ fault.container }} of the pod {{ fault.pod }} ended with {{ fault.reason }}
          and the exit code {{ fault.exit_code }}, after {{ fault.restarts | count("restart") }}.
      - when: [{some: unscheduled}]
        text: "The pod {{ unscheduled[0].metadata.name }} has no node: {{ scheduling | excerpt }}"
      - when: [{some: warnings, if_unknown: false}]
        text: "The latest warning about it is: {{ warnings[-1].message | excerpt }}"
    placeholder: A pod cannot pull its image, cannot start, keeps exiting or has no node.
  log_ending:
    first:
      - when: [{field: cause, of: fault, in: [crash, memory], if_unknown: false}, {some: last_lines, if_unknown: false}]
        text: 'Its log ends with: {{ last_lines[-3:] | field("text") | map("excerpt", 160) | join(" / ") }}'

detect:
  - where: &failed
      - {field: status.ready, is: unset}
      - expr: is_rolling_out
      - {field: state, of: delivery, equals: failed}
    if_named: [{expr: is_rolling_out}]
    evidence: &evidence
      - "{{ shared.deployment_name }} is not ready: {{ report | excerpt(600) }}"
      - "{{ seen_downstream }}"
      - "{{ log_ending }}"
  # Pods show a failure long before Fleet does.
  - where: *failed
    confirm:
      - {field: status.ready, is: unset}
      - expr: is_rolling_out
      - any:
          - some: faults
          - all: [{some: unscheduled}, {none: new_nodes, if_unknown: true}]
          - all: [{field: since, of: delivery, older_than: 30s}, {some: refusals, if_unknown: false}]
    confirm_suffices: true
    evidence: *evidence

steps:
  - id: fix-workload
    title: Fix the workload
    manual:
      with_cause: true
      also:
        - if: the cause is not in the table
          when: [{not: {expr: cause}, if_unknown: true}]
          do: Find out why the resource in the message is not ready. Fleet only repeats what its status says.
          commands:
            - "{{ pods_kubectl }} get pods"
            - "{{ pods_kubectl }} get events --field-selector type=Warning"
        - do: >-
            If a commit caused this, the quickest fix is to revert it. A forced sync or a restart of the agent does
            not help, because the same manifests are already applied.
    verify:
      within: 10m
      stages:
        - see: The bundle is installed, and its resources are ready
          that: [{expr: shared.deployment_installed}, {field: status.ready, is: set}]
    teach: |
      Fleet copies the status of each resource into the BundleDeployment. It says Ready=False during every rollout, so only the pods show whether waiting will help.
    quiz:
      question: After a commit, a bundle is NotReady and its new pod is in ImagePullBackOff. What helps?
      answer: Push the image, or correct its tag in Git
      why: Fleet has applied what Git says. The node keeps trying to pull.
      wrong:
        - answer: Force a sync, so that the node pulls again
          why: Helm applies the same manifest again, on every cluster.
          fix: {risk: medium, object: gitrepo, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Set the old image with kubectl set image
          why: That is drift. From Fleet 0.15 it also blocks the next commit.
