# The pods behind a target: a Cluster's agent, a controller's Deployment, or a GitRepo's git job.
format: 1

probes:
  deployment_pods:
    list: pods
    namespace: "{{ target.metadata.namespace }}"
    labels: app={{ target.spec.template.metadata.labels.app }}
    where:
      - field: 'metadata.labels["fleet.cattle.io/shard-id"]'
        equals: '{{ target.spec.template.metadata.labels["fleet.cattle.io/shard-id"] | default("") }}'
  # Up to Fleet 0.9 the owner is a GitJob, which has the GitRepo's name.
  active_git_jobs:
    list: jobs.batch
    namespace: "{{ target.metadata.namespace }}"
    fields: {"metadata.ownerReferences[].name": "{{ target.metadata.name }}"}
    where:
      - {field: status.active, is: set}
      - {field: "metadata.ownerReferences[].kind", in: [GitRepo, GitJob]}
  job_pods:
    list: pods
    namespace: "{{ target.metadata.namespace }}"
    labels: job-name in ({{ shared.own_jobs | field("metadata.name") | join(",") }})
  own_jobs: {value: target if target.kind == "Job" else shared.active_git_jobs}
  about_agent: {holds: [{field: kind, equals: Cluster, if_unknown: true}]}
  own_pods:
    first:
      - {when: [{expr: shared.about_agent}], value: shared.agent_pods}
      - {when: [{field: kind, equals: Deployment}], value: shared.deployment_pods}
      - {when: [{some: shared.own_jobs}], value: shared.job_pods}
      - {value: "[]"}
  own_pods_ready:
    holds:
      - some: shared.own_pods
        where: [{field: metadata.deletionTimestamp, is: unset}, {condition: Ready, status: true}]
      - none: shared.own_pods
        where:
          - {field: metadata.deletionTimestamp, is: unset}
          - {field: status.phase, not_equals: Failed}
          - {not: {condition: Ready, status: true}}
  pods_context:
    value: shared.agent_context if shared.about_agent else context
    placeholder: CONTEXT
  agent_context:
    value: agent.context if agent.context is seen else "DOWNSTREAM"
    placeholder: DOWNSTREAM
  pods_namespace:
    value: agent.namespace if shared.about_agent else target.metadata.namespace
    placeholder: NAMESPACE
  pods_kubectl:
    value: agent.kubectl if shared.about_agent else kubectl
    placeholder: kubectl --context POD_CONTEXT -n POD_NAMESPACE
  warning_for_an_agent:
    value: shared.warning_if_a_reconnect_would_uninstall if shared.about_agent else ""

  # Work that stops with a controller, so that triage shows it as one finding.
  all_gitrepos: {list: gitrepos.fleet.cattle.io}
  bundles_awaiting_controller:
    list: bundles.fleet.cattle.io
    where:
      - any:
          - {field: metadata.deletionTimestamp, is: set}
          - {field: metadata.generation, differs_from: item.status.observedGeneration}
  controller_work:
    first:
      - {when: [{field: status.readyReplicas, is: set}], value: "[]"}
      - {when: [{field: spec.template.metadata.labels.app, equals: gitjob}], value: shared.all_gitrepos}
      - when: [{field: spec.template.metadata.labels.app, equals: fleet-controller}]
        value: shared.bundles_awaiting_controller
      - {value: "[]"}

  # Rancher rewrites the agent's settings on the Cluster, and an agent that registered itself
  # only gets them once it runs.
  agent_set_by_cluster:
    holds:
      - {field: 'metadata.labels["management.cattle.io/cluster-name"]', of: cluster, is: unset}
      - {not: {expr: shared.managed_elsewhere}}
      - {field: spec.kubeConfigSecret, of: cluster, is: set}
      - {field: version, of: fleet, version: ">=0.7.0"}
  agent_registered_itself:
    holds:
      - {field: kind, equals: Cluster}
      - {field: 'metadata.labels["management.cattle.io/cluster-name"]', is: unset}
      - {field: spec.kubeConfigSecret, is: unset}
  agent_workload_name:
    first:
      - when: [{field: metadata.name, of: "shared.agent_pods[0]", equals: fleet-agent-0}]
        text: statefulset/fleet-agent
      - text: deployment/fleet-agent
    placeholder: WORKLOAD
  chart_values_home:
    first:
      - {when: [{expr: fleet.rancher}], text: the value fleet of Rancher's own Helm chart}
      - {text: the values of the Helm release fleet}
    placeholder: the values of the Helm release fleet (under Rancher, the value fleet of Rancher's own chart)
  chart_values_reach:
    text: >-
      Keep the chart's version and its other values. Fleet's controllers restart.
      {% if fleet.rancher %}{{ shared.rancher_values_note }}{% endif %}
  rancher_values_note:
    text: >-
      Restart Rancher too, so that it reads the value. Edit the key fleet of the ConfigMap cattle-system/rancher-config
      only if Rancher runs in Docker or is older than 2.8: otherwise Rancher's next upgrade can overwrite it.
  pod_settings_home:
    first:
      - {when: [{not: {expr: shared.about_agent}}], value: shared.chart_values_home}
      - when: [{field: 'metadata.labels["management.cattle.io/cluster-name"]', is: set}]
        text: the cluster's definition in Rancher (Cluster Configuration, Fleet Agent), which overwrites Fleet's Cluster
      - text: the spec of the Cluster {{ target | path }}
    placeholder: >-
      the pod's settings (for an agent, the cluster's definition in Rancher or else Fleet's Cluster; for a
      controller or a job, the values of Fleet's chart)
  pod_settings_reach:
    first:
      - {when: [{not: {expr: shared.about_agent}}], value: shared.chart_values_reach}
      - when: [{expr: shared.agent_registered_itself}]
        text: >-
          This agent registered itself, and only gets the Cluster's settings once it runs. Make the same change
          in its workload too.
      - text: Fleet then reinstalls the agent. It would overwrite a direct edit of the workload.
    placeholder: That reinstalls the agent, or restarts Fleet's controllers.
