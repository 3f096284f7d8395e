# For a GitRepo, a HelmOp or a Cluster as the target.
format: 1

probes:
  rollout: {call: rollout_of, with: {owner: target}}
  pause: {call: paused_by, with: {owner: target}}
  # Whoever has just stopped a bad rollout is not told to lift the pause. A notice still shows it.
  paused_in_this_shift:
    holds:
      - {field: manager, of: shared.pause, equals: fleetmedic, if_unknown: false}
      - {field: time, of: shared.pause, newer_than: 12h, if_unknown: false}
  target_manager: {call: managers_of, with: {objects: target}}
  manager_warning:
    text: >-
      {{ target | object }} is managed by {{ shared.target_manager[0].name }}. That can undo this change
      {{ shared.target_manager[0].undoes }}. Make the same change in its source.
    placeholder: >-
      Another tool manages it, such as a Fleet Bundle, Helm, Argo CD or Flux, and can undo this change. Make the same
      change in its source.
  # Every change to a GitRepo's spec replaces its git job.
  spec_was_read:
    holds: [{field: status.observedGeneration, equals: "{{ target.metadata.generation }}"}]
  git_job_failed:
    holds: [{expr: shared.spec_was_read}, {field: status.gitJobStatus, equals: Failed}]
  git_job_done:
    holds: [{expr: shared.spec_was_read}, {field: status.gitJobStatus, equals: Current}]
  job_error:
    value: (target | condition("Stalled")).message | default("") | without_environment | excerpt
    placeholder: MESSAGE
  repo_ref:
    first:
      - {when: [{field: spec.revision, is: set}], text: "the revision {{ target.spec.revision }}"}
      - text: "the head of the branch {{ target.spec.branch | default('master') }}"
    placeholder: the head of its branch
