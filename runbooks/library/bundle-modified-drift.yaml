format: 1
id: bundle-modified-drift
title: A bundle stays Modified
summary: |
  The objects on the cluster differ from what Fleet deployed. Either a controller keeps rewriting a field, or somebody changed an object by hand. The workload usually runs, but the bundle never counts as ready, and bundles that depend on it wait.
versions: All. From 0.15.6 and 0.16.1, Fleet ignores a caBundle that was injected into a webhook. In a release that was first installed by 0.15 or later, Helm does not overwrite a field that somebody else has changed.
cure: Leave fields that a controller owns out of the manifests, or list them under diff.comparePatches.
sources:
  - https://github.com/rancher/fleet/issues/715
  - https://github.com/rancher/fleet/issues/679
  - https://github.com/rancher/fleet/issues/5368
  - https://fleet.rancher.io/bundle-diffs
symptoms:
  - 'Modified\(\d+\)'
  - '\S+\.\S+ \S+ modified \{'
  - '\w\.[\w.]+ \S+ (missing|extra|is not owned by us)\W*$'
look_alikes:
  - {sign: Helm refuses to install because an object belongs to another release., runbook: helm-ownership-conflict}
  - {sign: The state is NotReady and nothing is modified. The workload itself is unhealthy.}
  - {sign: 'With correctDrift, Modified shows for a moment while Fleet undoes a change.'}
target: bundledeployments.fleet.cattle.io
stage: [in-sync, applied]
causes: [dependency-blocked, agent-not-applying]
after: [cluster-offline]

message: agent_conflicts[-1].text if waiting else []
cases:
  - id: other-owner
    when: [{some: taken}]
    cause: Another bundle or tool also manages {{ taken | field("name") | listing }}.
    do: >-
      Keep the object in only one of the two. First give it the annotation helm.sh/resource-policy: keep, because
      Helm deletes an object that leaves its release.
  - id: field-conflict
    matches: &conflict 'Apply failed with \d+ conflict'
    when: [{some: conflicts}]
    example: 'Apply failed with 1 conflict: conflict with "kubectl-edit" using v1: .data.colour'
    example_from: captured
    cause: Helm 4 refuses to change a field that another manager owns.
    do: Give the field back to Helm before you force a sync.
  - id: ranchers-own-bundle
    when: [{expr: shared.ranchers_own_bundle}]
    cause: An object of a Bundle that Rancher makes was changed. Fleet cannot be told to ignore that.
    do: >-
      If a person or a policy made the change, undo it there. If the API server dropped or added the field, the object's
      CRD does not match this Rancher: upgrade the controller that owns the CRD.
  - id: status-compared
    fleet: <0.9.6
    when: [{some: changed}, {none: changed, where: [{not: {field: patch, matches: '^\{"status":'}}]}]
    cause: Only the status of an object differs. Its manifest has a status, and this version of Fleet compares that too.
    do: Remove status from the manifest, or list /status under diff.comparePatches.
    bug: https://github.com/rancher/fleet/pull/2522
    fixed_in: [0.9.6, 0.10.0]
  - id: ca-bundle-injected
    fleet: &before-0-16-1 ["<0.15.6", "==0.16.0"]
    when:
      - some: changed
      - none: changed
        where:
          - any:
              - {not: {field: kind, matches: WebhookConfiguration$}}
              - {not: {field: patch, matches: '^\{"webhooks":.*"clientConfig"'}}
              - {field: patch, matches: '"caBundle":'}
    cause: >-
      Only the list of webhooks differs, and the bundle sets no caBundle there. Probably a controller has added its CA
      certificate, which this version of Fleet takes for drift.
    do: >-
      If the object on the cluster has a caBundle, list /webhooks/0/clientConfig/caBundle under diff.comparePatches,
      with one path for each webhook. Do not remove the certificate, because calls to the webhook would fail.
    bug: https://github.com/rancher/fleet/issues/5368
    fixed_in: [0.15.6, 0.16.1]
  - id: own-autoscaler
    fleet: <0.15.0
    when:
      - some: changed
      - &only-replicas {none: changed, where: [{not: {field: patch, matches: '^\{"spec":\{"replicas":[^,{}]+\}\}$'}}]}
      - {field: "status.resources[].kind", equals: HorizontalPodAutoscaler}
    cause: >-
      Only the number of replicas differs, and the bundle has a HorizontalPodAutoscaler. This version of Fleet reports
      the autoscaler's changes as drift.
    do: If the autoscaler is for that workload, leave replicas out of the manifest, or list /spec/replicas under diff.comparePatches.
    bug: https://github.com/rancher/fleet/pull/4593
    fixed_in: [0.15.0]
  - id: correction-does-nothing
    fleet: ==0.15.0
    when: [{some: changed}, {field: spec.correctDrift.enabled, is: set}, {field: spec.correctDrift.force, is: unset}]
    cause: correctDrift is on, but this version of Fleet cannot undo a change that another manager made.
    do: >-
      If a person made the change, ask why, and then undo it by hand. Avoid correctDrift.force as a workaround: it
      replaces whole objects.
    bug: https://github.com/rancher/fleet/issues/4878
    fixed_in: [0.15.1, 0.16.0]
  - id: replicas-changed
    when: [{some: changed}, *only-replicas]
    cause: >-
      Only the number of replicas differs. An autoscaler changes that, and so does Rancher for a Deployment with the
      annotation management.cattle.io/scale-available.
    do: >-
      If one of them does, leave replicas out of the manifest, or list /spec/replicas under diff.comparePatches. If a
      person did, ask why before you undo it.
  - id: managed-chart-edited
    when: [{some: changed}, {expr: shared.from_managed_chart}]
    cause: A person or a controller changed a field of an object that the ManagedChart {{ shared.bundle_maker.name }} deploys.
    do: >-
      If a person did, revert the edit, and put what should stay into the ManagedChart's spec.values. Only if a
      controller did, list the field under its spec.diff.comparePatches.
  - id: field-changed
    when: [{some: changed}]
    cause: A controller or a person changed a field after Fleet had deployed it.
    do: If a controller did, tell Fleet to ignore the field. If a person did, ask why before you undo it.
  - id: long-name-uninstalled
    fleet: *before-0-16-1
    when:
      - some: missing
      - {field: spec.options.helm.releaseName, is: unset}
      - expr: target.metadata.name | length > 53
    cause: >-
      The bundle's name has more than 53 characters, so its Helm release has a shorter name. The agent's cleanup does
      not recognise that name, and keeps uninstalling the release.
    do: >-
      Set helm.releaseName in {{ shared.deployment_options_file }} to the name that the release has now, which is in
      status.release. Check the workload's data, because an uninstall also deletes the release's PersistentVolumeClaims.
    bug: https://github.com/rancher/fleet/pull/5302
    fixed_in: [0.15.6, 0.16.1]
  - id: job-removed
    when: [{some: finished_jobs}]
    cause: A Job of the bundle was removed, as finished Jobs often are.
    do: Tell Fleet to ignore the Job.
  - id: object-missing
    when: [{some: missing}]
    cause: An object of the bundle is not on the cluster. It was deleted, or its CRD came after the bundle had been applied.
    do: Deploy the bundle again.
  - id: kept-like-a-crd
    fleet: ">=0.9.1,<0.10.4"
    when:
      - some: extra
      - {none: extra, where: [{field: kind, equals: CustomResourceDefinition}]}
      - {field: "status.resources[].kind", equals: CustomResourceDefinition}
      - {field: spec.options.deleteCRDResources, is: unset}
    cause: >-
      In a bundle with a CRD, this version of Fleet also gives other objects the annotation helm.sh/resource-policy:
      keep. Helm then does not delete an object that leaves the bundle.
    do: Delete {{ extra | field("name") | listing }} by hand if nothing uses it.
    bug: https://github.com/rancher/fleet/pull/2875
    fixed_in: [0.10.4, 0.11.0]
  - id: object-left-over
    when: [{some: extra}]
    cause: The cluster has an object that the bundle no longer contains.
    do: Delete the object if nothing uses it.

probes:
  changed: {value: target.status.modifiedStatus, where: [{field: patch, is: set}]}
  missing: {value: target.status.modifiedStatus, where: [{field: missing, is: set}, {field: exist, is: unset}]}
  taken: {value: target.status.modifiedStatus, where: [{field: exist, is: set}]}
  extra: {value: target.status.modifiedStatus, where: [{field: delete, is: set}]}
  # Jobs are meant to go away. Before 0.12, Fleet cannot ignore a missing object.
  finished_jobs:
    value: missing
    where:
      - {field: kind, equals: Job}
      - {field: version, of: fleet, version: ">=0.12.0", if_unknown: false}
  has_lists: {holds: [{some: changed, where: [{field: patch, matches: '":\s*\['}]}]}
  editors:
    text: >-
      {% for each in edited %}{% for edit in each.edits %}{{ edit.manager }} changed {{ edit.fields | listing }}
      of {{ each.kind }} {{ each.metadata.name }} {{ edit.time | age }} ago. {% endfor %}{% endfor %}
    placeholder: The object's metadata.managedFields show who changed a field, and when.
  edited: {call: edited_objects, side: downstream, with: {deployment: target}}
  conflicts: {value: edited, where: [{field: conflict, is: set}]}
  may_conflict:
    holds: [{some: changed}, {expr: shared.helm_keeps_edits}, {some: conflicts}]
  waiting:
    holds: [{field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}]
  agent_conflicts:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    matches: *conflict
    about: target
  new_conflicts: {value: agent_conflicts, where: [{field: time, after: fixed_at}]}
  next_bundle_sync: {value: (bundle.spec.forceSyncGeneration | default(0)) + 1, placeholder: HIGHER_NUMBER}
  revision: {value: 'target.status.release | capture(":(\\d+)$") | int'}

detect:
  - where:
      - {field: status.modifiedStatus, is: set}
      - {field: status.nonModified, is: unset}
      - expr: shared.deployment_applied
      # A changed field stays changed, unless Fleet corrects it. Objects come and go in a rollout.
      - any:
          - {condition: Ready, status: false, older_than: 5m}
          - all:
              - {field: "status.modifiedStatus[].patch", is: set}
              - {field: status.ready, is: set}
              - {field: spec.correctDrift.enabled, is: unset}
          - all:
              - {field: "status.modifiedStatus[].missing", is: set}
              - {field: spec.correctDrift.enabled, is: unset}
              - {condition: Ready, status: false, older_than: 30s}
      # An unready workload matters more, and drift must not hide it.
      - {field: status.nonReadyStatus, is: unset}
    if_named: [{field: status.modifiedStatus, is: set}, {field: status.nonModified, is: unset}]
    evidence:
      - &difference >-
        {{ shared.deployment_name }} is Modified.
        {%- for each in changed[:3] %} {{ each | object }} differs at {{ each.patch | from_json | pointers | listing }}.{% endfor %}
        {%- for each in taken[:3] %} {{ each | object }} belongs to something else.{% endfor %}
        {%- for each in missing[:3] %} {{ each | object }} is missing.{% endfor %}
        {%- for each in extra[:3] %} {{ each | object }} is left over.{% endfor %}
        {%- if changed[3:] or taken[3:] or missing[3:] or extra[3:] %} There are more.{% endif %}
      - &editors "{{ editors }}"
  # Fleet takes the conflict for one that passes, so no condition reports it.
  - where:
      - {field: "status.modifiedStatus[].patch", is: set}
      - expr: waiting
      - {field: spec.paused, is: unset}
      - {field: spec.offSchedule, is: unset}
      - {not: {condition: Deployed, status: false}}
      - {expr: shared.helm_keeps_edits, if_unknown: true}
    confirm: [{some: conflicts}]
    evidence:
      - *difference
      - A new deployment is waiting. Helm refuses it while another manager owns a field that it would change.
    confirmed: *editors

notices:
  - where:
      - {field: spec.correctDrift.enabled, is: set}
      - {field: status.release, is: set}
      - expr: revision > target.metadata.generation + 20
    evidence: >-
      Its Helm release is at revision {{ revision }}, after at most {{ target.metadata.generation | count("change") }}.
      correctDrift has rolled it back many times. If the number still rises, a controller keeps changing a field:
      list that field under diff.comparePatches.

steps:
  - id: check-owner
    title: Does something else own the objects?
    probe:
      that: [{some: taken}]
      present:
        say: "Yes: {{ taken | field('name') | listing }}. Another bundle or tool has put its own labels there."
        goto: keep-one-owner
      absent: {say: No object has another owner.}
    teach: |
      Fleet finds its objects by a label. When two bundles contain the same object, the one that deploys last sets the label. The other reports the object as "missing" or "not owned by us".

  - id: decide
    title: Who changed the objects?
    explain: |
      {{ editors if editors is seen else "" }}
      If a controller made the change, tell Fleet to ignore it. If a person did, ask why before you undo it: it may be an urgent hotfix.
    choose:
      - label: A controller did, or the change should stay. Ignore it
        goto: ignore-fields
        when: [{any: [{some: changed}, {some: finished_jobs}]}, {not: {expr: shared.ranchers_own_bundle}}]
      - label: It was a mistake, or Git has the hotfix now. Deploy what Git says
        goto: release-fields
        when: [{expr: gitrepo}, {any: [{some: changed}, {some: missing}]}]
      - label: It was a mistake. Fix the objects by hand
        goto: mend-objects
        when: [{any: [{some: extra}, {not: {expr: gitrepo}}]}]
    quiz:
      question: An autoscaler outside the bundle keeps changing spec.replicas, and the bundle is Modified. What fixes that?
      answer: List /spec/replicas under diff.comparePatches
      why: Fleet then leaves the field out of the comparison, and the autoscaler keeps it.
      wrong:
        - answer: Commit the number of replicas that runs now
          why: The bundle is Ready until the autoscaler changes the number again.
        - answer: Turn on correctDrift in the bundle's fleet.yaml
          why: Fleet and the autoscaler would undo each other's changes forever.
        - answer: Set helm.takeOwnership in the bundle's fleet.yaml
          why: That is for an install that Helm refuses. This one succeeded.

  - id: ignore-fields
    title: Tell Fleet what to ignore
    manual:
      do: |
        Add this to {{ shared.deployment_options_file }}, and keep any existing entries. Fleet will no longer report changes to these fields, whoever makes them.
      also:
        - if: a list has changed
          when: [{expr: has_lists}]
          do: >-
            Fleet reports a changed list as a whole, so this ignores all of it. If you know the item and the field,
            narrow the path, as in /webhooks/0/clientConfig/caBundle.
        - if: status.incompleteState is set
          when: [{field: status.incompleteState, is: set}]
          do: Fleet lists only ten objects, so more may have changed.
      snippet: |
        diff:
          comparePatches:
        {% for each in changed + finished_jobs %}
            - apiVersion: {{ each.apiVersion | to_yaml }}
              kind: {{ each.kind | to_yaml }}
              {% if each.namespace %}
              namespace: {{ each.namespace | to_yaml }}
              {% endif %}
              name: {{ each.name | to_yaml }}
              {% if each.patch %}
              jsonPointers:
                {{ each.patch | from_json | pointers | to_yaml | indent(8) }}
              {% else %}
              operations:
                - op: ignore
              {% endif %}
        {% endfor %}
    verify:
      within: 10m
      hold: 2m
      stages:
        - &unmodified
          see: The bundle is installed and no longer Modified
          that: [{expr: shared.deployment_installed}, {field: status.nonModified, is: set}]
    then: end
    teach: |
      Each path under jsonPointers is removed from the desired and the live object before they are compared. A path that one of them lacks does no harm. In a path, a slash inside a key is written ~1.
    quiz:
      question: The bundle turns Ready right after a sync. Is the drift fixed?
      answer: Yes, if it is still Ready some minutes later
      why: A controller that owns the field writes it again soon after Fleet has reset it.
      wrong:
        - answer: Yes, if the GitRepo now reports Ready too
          why: The GitRepo only repeats the bundle's state. The other controller may not have reacted yet.
        - answer: Yes, if the agent has checked in since the sync
          why: A check-in says nothing about drift. The other controller may still write the field again.

  - id: release-fields
    title: Give Helm ownership of the fields again
    if: Fleet is 0.15 or later, and another manager owns a changed field
    when: [{expr: may_conflict, if_unknown: false}]
    explain: |
      Fleet {{ fleet.version }} uses Helm 4, which refuses to change a field that another manager owns. A forced sync alone would fail, and so would every later commit. This step only removes the changed fields from that manager's entry in metadata.managedFields. It changes no value.
    fix:
      object: conflicts
      release_fields: target.status.modifiedStatus
      risk: medium
      disrupts: >-
        {% if waiting %}A deployment is waiting. The agent applies it at its next retry, and that
        overwrites the change.{% endif %}
    verify:
      within: 30s
      resolves: false
      stages: [{see: No other manager owns a changed field, that: [{none: conflicts}]}]
    teach: |
      The API server records who last wrote each field. Setting the old value back with kubectl ends the drift, but kubectl still owns the field, and the next commit that changes it fails.
    quiz:
      question: On Fleet 0.16 somebody ran kubectl edit on a ConfigMap of a bundle. What does a forced sync do?
      answer: It fails with a conflict, and so do later commits
      why: Helm 4 uses server-side apply, and does not overwrite a field of another manager.
      wrong:
        - answer: It puts the value from Git back, and turns Ready
          why: That was true up to Fleet 0.14.
        - answer: It leaves that field alone, and deploys all the rest
          why: The whole upgrade fails.

  - id: await-retry
    title: Wait for the agent to retry
    if: a deployment is waiting
    when: [{expr: waiting}]
    verify: {within: 1m, hold: 30s, stages: [*unmodified]}
    then: end
    otherwise: force-sync

  - id: force-sync
    use: force-sync
    guards:
      - &no-conflict
        checks: no other manager owns a changed field
        that: [{not: {expr: may_conflict}, if_unknown: true}]
        otherwise: >-
          Helm would refuse this deployment and every later one, because another manager owns a field of
          {{ conflicts | listing }}. Apply the step release-fields first.
      - checks: the managers of the changed fields could be read
        that: [{expr: may_conflict is seen}]
        acknowledge: field-conflict
        goto: release-by-hand
        otherwise: >-
          Could not check who owns the changed fields of {{ changed | field("name") | listing }}. From
          Fleet 0.15, Helm refuses to change a field that another manager owns, and a forced sync then
          blocks later commits too. Add --downstream-context, or accept the risk if you have released the fields.
    warnings: &comes-back
      - say: If a controller made the change, it will make it again.
    verify: &reverted
      within: 5m
      hold: 2m
      stages: [*unmodified]
      stop_if:
        - when: [{expr: waiting}, {some: new_conflicts}]
          say: 'Helm refuses the deployment: {{ new_conflicts[-1].text | capture("Apply failed.*") | excerpt(200) }}'
    then: end

  - id: release-by-hand
    title: Give Helm ownership of the fields again, by hand
    manual:
      do: |
        Could not check the objects on the cluster. With --downstream-context, fleetmedic does this step for you.
        From 0.15, Fleet uses Helm 4, which refuses to change a field that another manager owns. For each modified object, the first command lists its managers. The second removes one manager from the list, and changes no value. Replace INDEX with its position, counted from 0, and MANAGER with its name. Leave fleetagent on the list.
      commands:
        - >-
          {{ agent.kubectl | namespace(changed[0].namespace) }}
          get {{ changed[0].kind | lower }} {{ changed[0].name }} --show-managed-fields -o yaml
        - >-
          {{ agent.kubectl | namespace(changed[0].namespace) }}
          patch {{ changed[0].kind | lower }} {{ changed[0].name }} --type json
          -p '[{"op":"test","path":"/metadata/managedFields/INDEX/manager","value":"MANAGER"},{"op":"remove","path":"/metadata/managedFields/INDEX"}]'

  - id: sync-after-release
    use: force-sync
    guards: [*no-conflict]
    warnings: *comes-back
    verify: *reverted
    then: end

  - id: mend-objects
    title: Fix the objects by hand
    manual:
      do: Make the cluster match the bundle.
      also:
        - if: an object is left over
          when: [{some: extra}]
          do: >-
            The bundle no longer contains {{ extra | field("name") | listing }}. If nothing uses it, delete it from the
            cluster; otherwise put it back into the bundle.
        - if: a field was changed
          when: [{some: changed}]
          do: >-
            Set the changed fields of {{ changed | field("name") | listing }} back.
        - if: a field was changed, and the Bundle is not Rancher's own
          when: [{some: changed}, {not: {expr: shared.ranchers_own_bundle}}]
          do: If the change should stay, make it in {{ shared.deployment_options_file }} too.
        - if: an object is missing
          when: [{some: missing}]
          do: Deploy the bundle again to recreate {{ missing | field("name") | listing }}.
        - if: an object is missing, and Rancher makes the Bundle
          when: [{some: missing}, {some: shared.bundle_maker, if_unknown: false}]
          do: >-
            A higher spec.forceSyncGeneration in the Bundle does that. It runs Helm again on all of the Bundle's
            clusters, with the chart's hooks.
          commands:
            - >-
              {{ kubectl | namespace(bundle.metadata.namespace) }} patch bundles.fleet.cattle.io {{ bundle.metadata.name }}
              --type=merge -p {{ {"spec": {"forceSyncGeneration": next_bundle_sync} } | to_json }}
    verify: {within: 10m, hold: 2m, stages: [*unmodified]}
    then: end

  - id: keep-one-owner
    title: Keep one owner
    manual:
      do: |
        The annotation meta.helm.sh/release-name on the object names the other owner. Keep the object in only one of the two, then deploy that one again. Helm deletes an object that leaves its release, so first give it the annotation helm.sh/resource-policy: keep.
      commands:
        - >-
          {{ agent.kubectl | namespace(taken[0].namespace) }}
          get {{ taken[0].kind | lower }} {{ taken[0].name }}
          -o 'jsonpath={.metadata.annotations.meta\.helm\.sh/release-name}'
    verify: {within: 10m, hold: 2m, stages: [*unmodified]}
