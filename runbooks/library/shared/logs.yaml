# What the component that owns the target logs about it.
format: 1

probes:
  # Fleet logs an error that it means to retry at the level "info".
  controller_retries:
    logs: app=fleet-controller
    namespace: "{{ fleet.namespace }}"
    container: fleet-controller
    matches: &error ['Reconciler error', 'requeue event']
    unless: &conflict the object has been modified
    about: target
  agent_retries:
    logs: app=fleet-agent
    side: downstream
    namespace: "{{ agent.namespace }}"
    matches: *error
    # An agent that cannot write its status has lost the management cluster, whatever the bundle.
    unless: [*conflict, 'update (to bundledeployment|the) status']
    about: target
  retries:
    value: shared.agent_retries if target.kind == "BundleDeployment" else shared.controller_retries
    where: [{any: [{field: since, of: delivery, is: unset}, {field: time, after: delivery.since}]}]
  # A few errors in a row are normal while a cache catches up.
  keeps_retrying:
    holds:
      - {field: is_error, of: delivery, is: unset}
      - expr: shared.retries[3]
      - {field: time, of: "shared.retries[0]", older_than: 20s}
  retry_evidence:
    text: >-
      {{ shared.retries[-1].container }} has logged {{ shared.retries | count("error") }} about it in
      {{ shared.retries[0].time | age }}. The latest is: {{ shared.retries[-1].message | excerpt(600) }}
    placeholder: The log has the same ERROR about it again and again.
