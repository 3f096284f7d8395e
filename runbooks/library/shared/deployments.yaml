# For a BundleDeployment as the target.
format: 1

probes:
  deployment_applied:
    holds:
      - {not: {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}}
      - {not: {condition: Deployed, status: false}}
  # Installed keeps its old message until the next attempt has got that far.
  deployment_error:
    value: >-
      (target | condition("Installed" if shared.deployment_applied else "Deployed")).message | default("")
  deployment_installed:
    holds:
      - expr: shared.deployment_applied
      - {not: {condition: Installed, status: false}}
      - {field: status.release, is: set}
  deployment_name:
    value: target.metadata.name ~ " on " ~ (cluster.metadata.name | default(target.metadata.namespace))
  deployment_neighbours:
    list: bundledeployments.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
  # Where the engineer changes the bundle's options.
  deployment_options_file:
    value: >-
      "the fleet.yaml of " ~ target.metadata.name
      if target.metadata.labels["fleet.cattle.io/repo-name"] else
      "the spec of the HelmOp " ~ target.metadata.name
      if target.metadata.labels["fleet.cattle.io/fleet-helm-name"] else
      "the source of the Bundle " ~ target.metadata.name
  deployment_context:
    value: agent.context if agent.context is seen else "DOWNSTREAM_CONTEXT"
