format: 1
id: bundle-modified-drift
title: A bundle stays Modified
summary: |
  The objects on the cluster differ from what Fleet deployed. Either a controller rewrites a field and always will, or somebody changed an object by hand. The workload usually runs, but the bundle never counts as ready, and bundles that depend on it wait.
versions: All. From 0.15.6 and 0.16.1, Fleet ignores a caBundle that was injected into a webhook.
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
proven: {fleet: [0.13.0, 0.16.1]}
target: bundledeployments.fleet.cattle.io
causes: [dependency-blocked]
after: [cluster-offline]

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
      - expr: fleet.version is seen
      - {field: version, of: fleet, version: ">=0.12.0"}
  has_lists: {holds: [{some: changed, where: [{field: patch, matches: '":\s*\['}]}]}

detect:
  where:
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
    # An unready workload matters more, and drift must not hide it.
    - {field: status.nonReadyStatus, is: unset}
  if_named: [{field: status.modifiedStatus, is: set}, {field: status.nonModified, is: unset}]
  evidence: >-
    {{ shared.deployment_name }} is Modified.
    {%- for each in target.status.modifiedStatus[:3] %}
    {{ each.kind }} {{ each.namespace ~ "/" if each.namespace else "" }}{{ each.name }}
    {% if each.patch %}differs at {{ each.patch | from_json | pointers | listing }}
    {%- elif each.exist %}belongs to something else
    {%- elif each.missing %}is missing{% else %}is left over{% endif %}.
    {%- endfor %}
    {%- if target.status.modifiedStatus[3:] %} There are more.{% endif %}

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
      Fleet finds its objects by a label. When two bundles hold one object, the last to deploy sets the label, and the other reports the object as missing or as not its own.

  - id: decide
    title: Who changed it?
    explain: |
      If a controller made the change, Fleet must be told to ignore it. If a person did, ask why before you undo it: it may be tonight's hotfix.
    choose:
      - label: A controller did, or the change should stay. Ignore it
        goto: ignore-fields
        when: [{any: [{some: changed}, {some: finished_jobs}]}]
      - label: It was a mistake. Deploy what Git says again
        goto: force-sync
        when: [{expr: gitrepo}, {any: [{some: changed}, {some: missing}]}]
      - label: Put the objects right by hand
        goto: mend-objects
        when: [{any: [{some: extra}, {all: [{some: missing}, {not: {expr: gitrepo}}]}]}]
    quiz:
      question: An autoscaler outside the bundle keeps changing spec.replicas, and the bundle is Modified. What ends that?
      answer: List /spec/replicas under diff.comparePatches
      why: Fleet then leaves the field out of the comparison, and the autoscaler keeps it.
      wrong:
        - answer: Force a sync
          why: That resets the replicas under load, and the autoscaler changes them again.
        - answer: Turn on correctDrift
          why: Fleet and the autoscaler would undo each other's changes for ever.
        - answer: Set helm.takeOwnership
          why: That is for an install that Helm refuses. This one succeeded.

  - id: ignore-fields
    title: Tell Fleet what to ignore
    manual:
      do: |
        Add this to {{ shared.deployment_options_file }}, beside any entries that are there. Fleet will no longer report changes to these fields, whoever makes them.
        {% if has_lists %}
        Fleet names a changed list as a whole, so this ignores all of it. If you know the item and the field, narrow the path, as in /webhooks/0/clientConfig/caBundle.
        {% endif %}
        {% if target.status.incompleteState %}
        Fleet lists only ten objects, so more may follow.
        {% endif %}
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
          see: The agent finds no difference
          that: [{expr: shared.deployment_installed}, {field: status.nonModified, is: set}]
    then: end
    teach: |
      Each path under jsonPointers is taken out of both sides before they are compared, and a path that one side lacks does no harm. In a path, a slash inside a key is written ~1.
    quiz:
      question: The bundle turns Ready right after a sync. Is the drift over?
      answer: Only if it is still Ready some minutes later
      why: A controller that owns the field writes it again soon after Fleet has reset it.
      wrong:
        - {answer: "Yes, Ready is Fleet's own verdict", why: 'It is the verdict of one moment, before the other controller has reacted.'}
        - {answer: Only after the agent has been restarted, why: The agent watches the objects all the time. A restart shows nothing new.}

  - id: force-sync
    use: force-sync
    warnings:
      - say: If a controller made the change, it will make it again.
    verify: {within: 5m, hold: 2m, stages: [*unmodified]}
    then: end

  - id: mend-objects
    title: Put the objects right
    manual:
      do: |
        {% if extra %}The bundle no longer holds {{ extra | field("name") | listing }}. If nothing uses that, delete it from the cluster; otherwise put it back into the bundle. {% endif %}
        {%- if missing %}Deploy the bundle again to bring back {{ missing | field("name") | listing }}.{% endif %}
    verify: {within: 10m, hold: 2m, stages: [*unmodified]}
    then: end

  - id: keep-one-owner
    title: Keep one owner
    manual:
      do: |
        The annotation meta.helm.sh/release-name on the object names the other owner. Keep the object in only one of the two, then deploy that one again. Helm deletes an object that leaves its release, so first give it the annotation helm.sh/resource-policy: keep.
      commands:
        - >-
          kubectl --context {{ shared.deployment_context }}
          {%- if taken[0].namespace %} -n {{ taken[0].namespace }}{% endif %}
          get {{ taken[0].kind | lower }} {{ taken[0].name }}
          -o 'jsonpath={.metadata.annotations.meta\.helm\.sh/release-name}'
    verify: {within: 10m, hold: 2m, stages: [*unmodified]}
