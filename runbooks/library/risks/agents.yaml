# Agents and controllers that would not follow an upgrade.
format: 1

probes:
  rancher: {get: deployments.apps, namespace: cattle-system, name: rancher}
  rancher_variables: {value: 'rancher | field("spec.template.spec.containers[].env[].name")'}
  agent_numbers: {value: 'fleet.config.agentImage | version | split(".") | map("int") | list'}
  controller_numbers: {value: 'fleet.version | split(".") | map("int") | list'}
  # A newer agent image means that the controller's image is the pinned one.
  agent_is_older:
    holds:
      - {field: agentImage, of: fleet.config, matches: ':v?\d+\.\d+\.\d+$'}
      - expr: agent_numbers < controller_numbers

risks:
  - id: agent-upgrade-not-applied
    title: An agent has not applied its last upgrade
    target: bundledeployments.fleet.cattle.io
    where:
      - {field: status.appliedDeploymentID, differs_from: target.spec.deploymentID}
      - {field: metadata.name, matches: ^fleet-agent-}
      - {field: 'metadata.labels["fleet.cattle.io/repo-name"]', is: unset}
      - {field: state, of: delivery, equals: failed}
      - {not: {expr: shared.agent_silent}}
    evidence: "The agent of {{ cluster | path }} checks in, but has not applied the Bundle {{ target.metadata.name }}."
    effect: >-
      An agent upgrades itself with this Bundle. What blocks it now will block the next version too, and the old agent
      then works for a newer controller, whose new fields it ignores.
    do: Run triage, and fix what it reports for these clusters. Upgrade once each agent's Bundle is Ready.

  - id: unmanaged-agent-loses-values
    title: An agent that Fleet does not upgrade would deploy without Helm values
    fleet: [">=0.10.11,<0.11.0", ">=0.11.6,<0.12.0", ">=0.12.1"]
    target: clusters.fleet.cattle.io
    where:
      - any:
          - {not: {field: 'metadata.labels["fleet.cattle.io/non-managed-agent"]', is: absent}}
          - expr: fleet.config.manageAgent is false
      - some: shared.cluster_deployments
        where: [{field: spec.options.helm.values, is: set}]
    evidence: "Fleet does not manage the agent of {{ target | path }}, and that cluster has bundles with Helm values."
    effect: >-
      The new controller moves Helm values from each BundleDeployment into a Secret. An older agent does not read that
      Secret, so its next deployment uses only the chart's defaults.
    do: >-
      Upgrade these agents yourself, together with the controller. Set spec.paused on their Clusters first, and remove
      it once the agents run the new version.

  - id: agent-image-pinned
    title: The agents' image is pinned
    target: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: metadata.name, equals: fleet-controller}
      - any:
          - expr: agent_is_older
          - expr: 'shared.chart_values is matching("(?m)^agentImage:\\n( .*\\n)*? +tag: ")'
    evidence: Fleet {{ fleet.version }} gives its agents an image whose tag is set by hand.
    effect: >-
      Every agent keeps that image, and gets the new release's pod template. The two may not fit: the template changes
      in 0.10 and again in 0.12. An old agent also ignores the new fields of a BundleDeployment.
    do: >-
      Remove agentImage.tag from {{ shared.chart_values_home }}. For a mirror, agentImage.repository is enough. If the
      pinned version differs from Fleet's, every agent restarts.

  - id: fleet-image-pinned
    title: Rancher pins the image of Fleet's controllers
    requires: {rancher: true}
    target: deployments.apps
    namespace: "{{ fleet.namespace }}"
    where:
      - {field: metadata.name, equals: fleet-controller}
      - expr: 'shared.chart_values is matching("(?m)^image:\\n( .*\\n)*? +tag: ")'
    evidence: The ConfigMap cattle-system/rancher-config sets image.tag for Fleet.
    effect: >-
      Rancher installs the new chart and CRDs, but the controllers keep the old program. They get none of the fixes,
      and may not start with the new chart's arguments.
    do: Remove image.tag from {{ shared.chart_values_home }}. {{ shared.chart_values_reach }}

  - id: fleet-version-pinned
    title: Rancher pins the version of Fleet's chart
    requires: {rancher: true}
    target: settings.management.cattle.io
    where:
      - any:
          - all: [{field: metadata.name, equals: fleet-min-version}, {field: value, is: set}]
          # Rancher's image sets this variable too, so only one in the Deployment is a pin.
          - all: [{field: metadata.name, equals: fleet-version}, {expr: '"CATTLE_FLEET_VERSION" in rancher_variables'}]
    evidence: The Setting {{ target.metadata.name }} asks for the chart {{ target.value }}.
    effect: The new Rancher asks for this version in place of its own, so Fleet may stay as it is.
    do: >-
      Take CATTLE_FLEET_VERSION and CATTLE_FLEET_MIN_VERSION out of Rancher's Deployment, and empty the Setting
      fleet-min-version. Rancher then installs its own version of Fleet, which can restart the controllers and agents.
