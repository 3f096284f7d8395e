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
  # takes them from its own Helm release.
  agent_set_by_cluster:
    holds:
      - {field: 'metadata.labels["management.cattle.io/cluster-name"]', of: cluster, is: unset}
      - {not: {expr: shared.managed_elsewhere}}
      - {field: spec.kubeConfigSecret, of: cluster, is: set}
      - {field: version, of: fleet, version: ">=0.7.0"}
  pod_settings_home:
    value: >-
      ("the key fleet of the ConfigMap cattle-system/rancher-config, which holds the values of Fleet's chart"
        if fleet.rancher else "the values of the Helm release fleet")
      if not shared.about_agent else
      "the cluster's definition in Rancher (Cluster Configuration, Fleet Agent), which overwrites Fleet's Cluster"
      if target.metadata.labels["management.cattle.io/cluster-name"] else
      "the spec of the Cluster " ~ (target | path) if target.spec.kubeConfigSecret else
      "the values of the cluster's Helm release fleet-agent"
