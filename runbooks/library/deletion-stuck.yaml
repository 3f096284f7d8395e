format: 1
id: deletion-stuck
title: A deleted object is stuck in Terminating
summary: |
  An object stays until each controller that put a finalizer on it has cleaned up. If one of them is down or has missed the deletion, the object stays, and so do its parents and its namespace. Until it is gone, you cannot create another object with the same name.
versions: Fleet sets its own finalizers from 0.10. Finalizers of other controllers can block a deletion on any version.
cure: Delete GitRepos and wait until they are gone before you remove a shard, a workspace or Fleet itself.
sources:
  - https://github.com/rancher/fleet/issues/3881
  - https://github.com/rancher/fleet/issues/4192
symptoms:
  - 'fleet\.cattle\.io/[a-z-]+-finalizer'
  - 'bundle.* is being deleted'
look_alikes:
  - {sign: The controller crashes or is scaled to zero., runbook: fleet-pod-failing}
  - {sign: The object has a shard label that no controller serves., runbook: shard-unserved}
  - {sign: Its child objects are still being deleted. A large deletion takes a while.}
target: gitrepos.fleet.cattle.io

cases:
  - id: foreign-finalizer
    when: [{none: own_finalizers}, {some: other_finalizers}]
    cause: A finalizer of another controller blocks the deletion.
    do: Get that controller running, or ask its owners what it waits for.
  - id: finalizer-never-removed
    when: [{field: kind, equals: BundleDeployment}, {some: own_finalizers}]
    fleet: ">=0.10.0,<0.10.2"
    cause: This release of Fleet fails to remove its finalizer from a BundleDeployment, for example when the cluster is no longer a target.
    do: A restart does not help. Upgrade Fleet, or remove Fleet's finalizer by hand. The agent then uninstalls the release.
    bug: https://github.com/rancher/fleet/issues/2768
    fixed_in: [0.10.2, 0.11.0]
  - id: controller-missing
    when: [{none: controller}]
    cause: The controller that should remove Fleet's finalizer is not installed.
    do: Install it again. Remove the finalizer by hand only as a last resort.
  - id: controller-down
    when: [{field: status.readyReplicas, of: controller, is: unset}]
    cause: The controller that should remove Fleet's finalizer has no ready pod.
    do: Get the controller running.
  - id: restriction-blocks-deletion
    when:
      - {field: kind, equals: GitRepo}
      - {condition: Accepted, status: false, matches: '^disallowed |Namespace denied|by Policy'}
    fleet: ">=0.10.0"
    cause: A GitRepoRestriction or Policy forbids this GitRepo. Fleet checks that first, and so never gets to the deletion.
    do: >-
      A restart does not help. Edit the GitRepo so that it passes the rule that its condition Accepted names. Fleet
      then finishes the deletion, and uninstalls the workloads unless keepResources is set.
    commands: ["{{ kubectl }} edit gitrepos.fleet.cattle.io {{ target.metadata.name }}"]
  - id: deletion-missed
    when: [{field: status.readyReplicas, of: controller, is: set}]
    cause: The controller runs, but has not removed Fleet's finalizer.
    do: Restart the controller.

probes:
  deployments: {call: deployments_of, with: {owner: target}}
  bundles:
    list: bundles.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
    labels: fleet.cattle.io/{{ "repo-name" if target.kind == "GitRepo" else "fleet-helm-name" }}={{ target.metadata.name }}
  children:
    first:
      - {when: [{field: kind, equals: BundleDeployment}], value: "[]"}
      - {when: [{field: kind, in: [Bundle, Cluster]}], value: deployments}
      - {value: bundles + deployments}
  own_finalizers: {value: target.metadata.finalizers, where: [{field: ".", matches: &fleet '^fleet\.cattle\.io/'}]}
  other_finalizers: {value: target.metadata.finalizers, where: [{not: {field: ".", matches: *fleet}}], placeholder: OTHER_FINALIZERS}
  shard: {value: 'target.metadata.labels["fleet.cattle.io/shard-ref"] | default("")'}
  app:
    first:
      - {when: [{field: kind, equals: GitRepo}], value: '"gitjob"'}
      - {when: [{field: kind, equals: HelmOp}], value: '"helmops"'}
      - {value: '"fleet-controller"'}
  controller:
    get: deployments.apps
    namespace: "{{ fleet.namespace }}"
    name: "{{ controller_name }}"
  controller_name: {value: 'app ~ ("-shard-" ~ shard if shard else "")', placeholder: DEPLOYMENT}
  removal: {value: "[same_object, same_list, shorter_list]"}
  shorter_list: {value: '{"op": "replace", "path": "/metadata/finalizers", "value": other_finalizers}'}
  same_object: {value: '{"op": "test", "path": "/metadata/uid", "value": target.metadata.uid}'}
  same_list: {value: '{"op": "test", "path": "/metadata/finalizers", "value": target.metadata.finalizers}'}

detect:
  # A parent waits for its children, so only the innermost object is the incident.
  - where: &stuck
      - {field: metadata.deletionTimestamp, is: set, older_than: 15m}
      - {field: metadata.finalizers, is: set}
      - {none: children, where: [{field: metadata.deletionTimestamp, is: set}]}
    if_named: &deleted [{field: metadata.deletionTimestamp, is: set}, {none: children, where: [{field: metadata.deletionTimestamp, is: set}]}]
    evidence: &held >-
      The {{ target.kind }} {{ target | path }} was deleted {{ target.metadata.deletionTimestamp | age }}
      ago, and is held by {{ target.metadata.finalizers | listing }}.
  - {target: helmops.fleet.cattle.io, where: *stuck, if_named: *deleted, evidence: *held}
  - {target: bundles.fleet.cattle.io, where: *stuck, if_named: *deleted, evidence: *held}
  - {target: bundledeployments.fleet.cattle.io, where: *stuck, if_named: *deleted, evidence: *held}
  - {target: clusters.fleet.cattle.io, where: *stuck, if_named: *deleted, evidence: *held}

notices:
  - where: &slow
      - {field: metadata.deletionTimestamp, is: set, older_than: 30s, newer_than: 15m}
      - {none: children, where: [{field: metadata.deletionTimestamp, is: set}]}
    evidence: *held
  - {target: helmops.fleet.cattle.io, where: *slow, evidence: *held}
  - {target: bundles.fleet.cattle.io, where: *slow, evidence: *held}
  - {target: clusters.fleet.cattle.io, where: *slow, evidence: *held}

steps:
  - id: check-finalizers
    title: Does a Fleet finalizer block the deletion?
    probe:
      that: [{some: own_finalizers}]
      present: {say: "Yes, with {{ own_finalizers | listing }}. The controller {{ app }} should remove it."}
      absent: {say: No. The object has no Fleet finalizer., goto: ask-owner}
    teach: |
      A finalizer's name shows which controller owns it. A deletion cannot be undone, so the only question is which controller still has to clean up.
    quiz:
      question: A Bundle is Terminating with only the finalizer backup.example.com/hold. What blocks the deletion?
      answer: The controller of the backup tool that added it
      why: Fleet has removed its own finalizer, and never removes those of other controllers.
      wrong:
        - answer: fleet-controller, which must clear the finalizer
          why: Its finalizer is gone. A restart would change nothing.
        - answer: An agent that still has the Bundle's release
          why: Fleet removes its finalizers on the management cluster and waits for no agent.

  - id: pass-restriction
    title: Make the GitRepo pass the restriction
    if: a GitRepoRestriction or Policy forbids the GitRepo
    when: [{field: id, of: cause, equals: restriction-blocks-deletion, if_unknown: false}]
    manual: {with_cause: true}
    verify: &gone
      within: 10m
      target_goes: true
      stages:
        - {see: The object is gone, that: [{field: metadata.deletionTimestamp, is: unset}]}
        - see: None of its child objects is left
          that: [{any: [{field: metadata.uid, is: set}, {none: children}]}]
    then: end

  - id: restart-controller
    title: Restart the controller
    explain: |
      At startup a controller reconciles every object again, and finishes the deletions that it had missed.
    guards:
      - checks: the controller is installed
        that: [{some: controller}]
        otherwise: There is no Deployment {{ app }}{{ " for the shard " ~ shard if shard else "" }}, so nothing will remove this finalizer.
        goto: last-resort
      - checks: this release of Fleet can remove the finalizer
        that: [{not: {field: id, of: cause, equals: finalizer-never-removed}, if_unknown: true}]
        otherwise: Fleet 0.10.0 and 0.10.1 never remove this finalizer, so a restart does not help. An upgrade does.
        goto: last-resort
      - checks: the controller is running
        that: [{field: status.readyReplicas, of: controller, is: set}]
        otherwise: "{{ controller | path }} has no ready pod, and a restart would not fix that. `fleetmedic triage` shows why."
    warnings:
      - when: [{some: children}]
        say: The deletion continues with {{ children | count("object") }} that this one owns, and uninstalls their workloads unless keepResources is set.
    fix:
      object: controller
      restart: true
      pending:
        when: [{field: metadata.deletionTimestamp, is: unset}]
        say: The object has already been deleted, so no restart is needed.
      risk: medium
      disrupts: "{{ controller | path }} does no work for about a minute, and then carries out every deletion that is waiting."
      no_undo: A finished deletion cannot be undone.
    verify: *gone
    otherwise: last-resort
    then: end
    quiz:
      question: A GitRepo has been Terminating for an hour with Fleet's finalizer. What comes first?
      answer: Check that gitjob runs, and restart it
      why: The controller then deletes the Bundles and removes the finalizer itself.
      wrong:
        - answer: Patch metadata.finalizers to be empty
          why: The GitRepo is deleted, but its Bundles and workloads stay with nothing to manage them.
        - answer: Check that its clusters are all online
          why: Fleet removes its finalizers on the management cluster, and waits for no agent.

  - id: last-resort
    title: Remove Fleet's finalizer by hand
    manual:
      do: |
        The safe fix is to get {{ app }} working again. Its log may show why it fails. Without it, nothing cleans up after this object.
      also:
        - if: it has child objects
          when: [{some: children}]
          do: >-
            First delete its child objects: {{ children | field("metadata.name") | unique | list | listing }}. That
            uninstalls their workloads. If you leave them, nothing manages those workloads.
        - if: the object still exists
          when: [{field: metadata.uid, is: set}]
          do: As a last resort, the command removes Fleet's finalizer and no other. It fails if the list has changed.
          commands:
            - "{{ kubectl }} patch {{ shared.target_resource }} {{ target.metadata.name }} --type json -p {{ removal | to_json }}"
        - if: only its child objects are left
          when: [{field: metadata.uid, is: unset}]
          do: The object itself is gone, so there is no finalizer to remove.
    verify: *gone
    then: end

  - id: ask-owner
    title: Find the finalizer's owner
    manual:
      do: |
        The deletion is blocked by {{ other_finalizers | listing }}. Get the controller that owns that finalizer running, or ask its owners what it waits for.
        {% if "foregroundDeletion" in other_finalizers %}foregroundDeletion is a Kubernetes finalizer. It waits for the objects that name this one as their owner.{% endif %}
      commands:
        - "{{ kubectl }} describe {{ shared.target_resource }} {{ target.metadata.name }}"
    verify: *gone
