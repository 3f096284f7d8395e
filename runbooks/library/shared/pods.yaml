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
    labels: >-
      job-name in ({{ (target if target.kind == "Job" else shared.active_git_jobs) | field("metadata.name") | join(",") }})
  about_agent: {value: not (target is seen) or target.kind == "Cluster"}
  own_pods:
    value: >-
      shared.agent_pods if shared.about_agent
      else shared.deployment_pods if target.kind == "Deployment"
      else shared.job_pods if target.kind == "Job" or shared.active_git_jobs else []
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
    value: (agent.context if agent.context is seen else "DOWNSTREAM") if shared.about_agent else context
  pods_namespace: {value: agent.namespace if shared.about_agent else target.metadata.namespace}

  # Work that stops with a controller, so that triage shows it as one finding.
  all_gitrepos: {list: gitrepos.fleet.cattle.io}
  bundles_awaiting_controller:
    list: bundles.fleet.cattle.io
    where:
      - any:
          - {field: metadata.deletionTimestamp, is: set}
          - {field: metadata.generation, differs_from: item.status.observedGeneration}
  controller_work:
    value: >-
      [] if target.status.readyReplicas
      else shared.all_gitrepos if target.spec.template.metadata.labels.app == "gitjob"
      else shared.bundles_awaiting_controller if target.spec.template.metadata.labels.app == "fleet-controller"
      else []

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
    value: '"statefulset/fleet-agent" if shared.agent_pods[0].metadata.name == "fleet-agent-0" else "deployment/fleet-agent"'
  chart_values_home:
    value: >-
      "the value fleet of Rancher's own Helm chart" if fleet.rancher else "the values of the Helm release fleet"
  chart_values_reach:
    value: >-
      "Keep the chart's version and its other values. Fleet's controllers restart. " ~ (shared.rancher_values_note if fleet.rancher else "")
  rancher_values_note:
    value: >-
      "Restart Rancher too, so that it reads the value. Edit the key fleet of the ConfigMap cattle-system/rancher-config
      only if Rancher runs in Docker or is older than 2.8: otherwise Rancher's next upgrade can overwrite it."
  pod_settings_home:
    value: >-
      shared.chart_values_home if not shared.about_agent else
      "the cluster's definition in Rancher (Cluster Configuration, Fleet Agent), which overwrites Fleet's Cluster"
      if target.metadata.labels["management.cattle.io/cluster-name"] else
      "the spec of the Cluster " ~ (target | path)
  pod_settings_reach:
    value: >-
      shared.chart_values_reach if not shared.about_agent else
      "This agent registered itself, and only gets the Cluster's settings once it runs. Make the same change in its workload too."
      if shared.agent_registered_itself else
      "Fleet then reinstalls the agent. It would overwrite a direct edit of the workload."
