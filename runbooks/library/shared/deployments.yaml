# For a BundleDeployment as the target.
format: 1

probes:
  deployment_applied:
    holds:
      - {not: {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}}
      - {not: {condition: Deployed, status: false}}
  # Installed keeps its old message until the next attempt has got that far.
  deployment_condition: {value: target | condition("Installed" if shared.deployment_applied else "Deployed")}
  deployment_error: {call: deployment_error, with: {deployment: target}, placeholder: MESSAGE}
  deployment_installed:
    holds:
      - expr: shared.deployment_applied
      - {not: {condition: Installed, status: false}}
      - {field: status.release, is: set}
  deployment_name:
    value: target.metadata.name ~ " on " ~ shared.cluster_names
  deployment_neighbours:
    list: bundledeployments.fleet.cattle.io
    namespace: "{{ target.metadata.namespace }}"
  # Where the engineer changes the bundle's options.
  deployment_options_file:
    first:
      - when: [{field: 'metadata.labels["fleet.cattle.io/repo-name"]', is: set}]
        text: the fleet.yaml of {{ target.metadata.name }}
      - when: [{field: 'metadata.labels["fleet.cattle.io/fleet-helm-name"]', is: set}]
        text: the spec of the HelmOp {{ target.metadata.name }}
      - when: [{expr: shared.from_managed_chart}]
        text: the spec of the ManagedChart {{ shared.bundle_maker.name }}
      - text: the source of the Bundle {{ target.metadata.name }}
    placeholder: the bundle's fleet.yaml or HelmOp
  # The library has no use for this one. Teams' runbooks do.
  deployment_context:
    value: agent.context if agent.context is seen else "DOWNSTREAM_CONTEXT"
