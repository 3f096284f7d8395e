format: 1
id: no-targets-matched
title: A repository's targets match no cluster
summary: |
  Fleet has built the Bundles but has no cluster to deploy them to. It reports Ready with 0/0 clusters, and no error. The usual causes are a wrong label, a wrong cluster name and the wrong workspace.
versions: All.
cure: Alert on GitRepos whose status.desiredReadyClusters is 0.
sources:
  - https://github.com/rancher/fleet/issues/171
  - https://github.com/rancher/fleet/issues/1831
  - https://github.com/rancher/fleet/issues/1403
  - https://fleet.rancher.io/gitrepo-targets
symptoms: ['(^|\s)0/0(\s|$)', 'not targeting any clusters']
look_alikes:
  - {sign: There is no Bundle at all., runbook: git-job-failed}
  - {sign: The GitRepo has no status at all., runbook: shard-unserved}
  - {sign: The Bundle reports a targeting error., runbook: values-template-error}
  - {sign: "doNotDeploy, or one bundle's overrideTargets, excludes the clusters on purpose."}
target: gitrepos.fleet.cattle.io
stage: targeted
causes: [dependency-blocked]

cases:
  - id: wrong-workspace
    when: [{some: elsewhere}]
    cause: A {{ target.kind }} only deploys to the clusters of its own namespace. {{ elsewhere[0].message }}
    do: Create the {{ target.kind }} in that workspace, with its Secrets, if those are the clusters that you mean.
  - id: no-clusters
    when: [{field: reason, of: "reasons[0]", equals: no-clusters}]
    cause: The workspace has no Cluster.
    do: Register a cluster there, or create the {{ target.kind }} in the workspace that has your clusters.
  - id: display-name-not-matched
    fleet: ["<0.13.7", ">=0.14.0,<0.14.2"]
    when: [{field: reason, of: "reasons[0]", equals: display-name}]
    cause: clusterName has the name that Rancher shows for the cluster. This version of Fleet only compares it with metadata.name.
    do: Use the metadata.name of the Fleet Cluster, or select the label management.cattle.io/cluster-display-name.
    bug: https://github.com/rancher/fleet/pull/4495
    fixed_in: [0.13.7, 0.14.2, 0.15.0]
  - id: wrong-name
    when: [{field: reason, of: "reasons[0]", in: [no-such-cluster, display-name]}]
    cause: A target names a Cluster that does not exist under that name.
    do: Use the metadata.name of the Fleet Cluster.
  - id: wrong-labels
    when: [{field: reason, of: "reasons[0]", in: [labels, invalid-selector, combination, empty-target]}]
    cause: No Cluster matches what the target asks for.
    do: Correct the target. Changing a cluster's labels can install or remove other bundles there.
  - id: wrong-group
    when: [{field: reason, of: "reasons[0]", in: [no-targets, no-such-group, group-labels, empty-group]}]
    cause: The targets lead to a ClusterGroup that does not exist or has no clusters.
    do: Name a ClusterGroup that has the clusters, or select them directly.
  - id: restricted
    when: [{field: reason, of: "reasons[0]", equals: restricted}]
    cause: The Bundle's targets name only clusters that the GitRepo's own targets leave out.
    do: Add the clusters to spec.targets of the GitRepo.

probes:
  chart_bundle: {get: bundles.fleet.cattle.io, namespace: "{{ target.metadata.namespace }}", name: "{{ target.metadata.name }}"}
  bundles:
    value: shared.repo_bundles if gitrepo else chart_bundle
    where: [{field: metadata.deletionTimestamp, is: unset}]
  own_reasons: {call: why_no_targets, with: {owner: target}}
  bundle_reasons: {call: why_no_targets, with: {owner: "bundles[0]"}}
  reasons: {value: own_reasons or bundle_reasons}
  elsewhere: {value: reasons, where: [{field: reason, equals: other-workspace}]}
  explanation:
    text: |
      {% for each in reasons[:6] -%}
      {{ each.message }}{{ " Nearest: " ~ (each.nearest | join("; ")) ~ "." if each.nearest else "" }}
      {% endfor %}
    placeholder: Compare each target with the names, labels and groups of the Clusters in the same namespace.
  clusters: {call: targeted_clusters, with: {owner: "bundles[0]"}}
  deployments: {call: deployments_of, with: {owner: target}}

detect:
  - &rule
    where:
      - {field: status.summary.desiredReady, is: unset}
      - {field: metadata.deletionTimestamp, is: unset}
      - some: bundles
      - {none: bundles, where: [{field: status.summary.desiredReady, is: set}]}
      # Where the targets cannot be worked out, as in some dumps, Fleet's own count must do.
      - any:
          - expr: bundle_reasons is seen
          - none: bundles
            where: [{any: [{not: {condition: Ready, status: true}}, {field: "spec.targets[].doNotDeploy", is: set}]}]
    confirm:
      - some: bundle_reasons
      - {none: bundle_reasons, where: [{field: reason, equals: do-not-deploy}]}
    evidence:
      - "{{ target | path }} deploys to no cluster."
      - If it did before, a change of labels or targets may have uninstalled it there. Undoing that change deploys it again.
    confirmed: "{{ reasons[0].message }}"
  - {<<: *rule, target: helmops.fleet.cattle.io}

steps:
  - id: why
    title: Why no cluster matches
    if: the Clusters and ClusterGroups can be read
    when: [{some: reasons}]
    explain: "{{ explanation }}"
    teach: |
      Targets select among the Clusters of the GitRepo's own namespace. Without targets, a GitRepo goes to the ClusterGroup named default. targetCustomizations in fleet.yaml change options and add no cluster.
    quiz:
      question: A GitRepo is Ready with 0/0, and its Bundles exist without an error. What do you look at?
      answer: Its targets, and the Clusters beside it
      why: The Bundles show that Git was read. So the problem is in the targets.
      wrong:
        - answer: Its Git credential, and the last git job
          why: With a bad credential there would be no Bundles.
        - answer: Its clusters' agents, and what they log
          why: No agent has been given anything to do.

  - id: correct-targets
    title: Correct the targets
    manual:
      do: >-
        Fleet deploys at once to every cluster that matches the new targets. Changing a cluster's labels instead can
        install or remove other bundles there. If the targets are for clusters that do not exist yet, there is nothing to do.
      commands: ["{{ kubectl }} get clusters.fleet.cattle.io --show-labels"]
      either:
        - if: spec.targets match no cluster
          when: [{some: own_reasons, if_unknown: true}]
          do: Correct spec.targets.
          commands: ["{{ kubectl }} edit {{ shared.target_resource }} {{ target.metadata.name }}"]
        - do: Correct overrideTargets in fleet.yaml.
      also:
        - if: the clusters are in another workspace
          when: [{field: "[].reason", of: reasons, equals: other-workspace, if_unknown: false}]
          do: To deploy to the clusters of that other workspace, create the {{ target.kind }} there instead, with its Secrets.
    verify:
      within: 5m
      stages:
        - see: The targets match a cluster
          that: [{some: bundles}, {some: clusters}]
        - see: Fleet has created BundleDeployments
          that: [{some: deployments}, {some: bundles, where: [{field: status.summary.desiredReady, is: set}]}]
    quiz:
      question: The GitRepo selects env=production, and the clusters have env=prod. What is the safest fix?
      answer: Change the GitRepo's selector to env=prod
      why: That affects only this repository.
      wrong:
        - answer: Change the clusters' label to env=production
          why: Every bundle that selects env=prod would be uninstalled from them.
        - answer: Change the GitRepo's selector to an empty one
          why: That deploys to every cluster of the workspace.
        - answer: Force a sync, to match the clusters again
          why: The same targets still match no cluster.
          fix: {risk: low, patch: {spec: {forceSyncGeneration: 1}}}
