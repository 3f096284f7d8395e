# For any target that belongs to a Cluster.
format: 1

probes:
  import_token:
    get: clusterregistrationtokens.fleet.cattle.io
    namespace: "{{ cluster.metadata.namespace }}"
    name: import-token-{{ cluster.metadata.name }}
    placeholder: import-token-NAME
  registrations:
    list: clusterregistrations.fleet.cattle.io
    namespace: "{{ cluster.metadata.namespace }}"
    fields: {spec.clientID: "{{ cluster.spec.clientID | default('(none)') }}"}
  just_imported:
    holds:
      - any:
          - {age: "< 10m", of: shared.import_token}
          - {some: shared.registrations, where: [{age: "< 3m"}, {field: status.granted, is: set}]}
          # A redeploy reuses a token that has not expired, and leaves no other time behind.
          - {age: "< 3m", of: shared.dated_bootstrap, if_unknown: false}
  dated_bootstrap:
    {get: secrets, keys: true, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent-bootstrap}
  # An import clears the last check-in, so its absence only counts once the agent has had time.
  agent_silent:
    holds:
      - any:
          - {field: status.agent.lastSeen, of: cluster, older_than: "{{ fleet.silent_after }}"}
          - all:
              - {field: status.agent.lastSeen, of: cluster, is: unset}
              - {age: "> 10m", of: cluster}
              - {not: {expr: shared.just_imported}, if_unknown: true}
      - {field: metadata.deletionTimestamp, of: cluster, is: unset}
      - {not: {expr: shared.agent_disabled}}
  agent_disabled:
    holds:
      - {field: metadata.name, of: cluster, equals: local}
      - {field: bootstrap.localAgentDisabled, of: fleet.config, is: set, if_unknown: false}
      - {field: metadata.namespace, of: cluster, equals: "{{ fleet.config.bootstrap.namespace | default('fleet-local') }}"}
  last_check_in:
    first:
      - when: [{field: status.agent.lastSeen, of: cluster, is: set}]
        text: last checked in {{ cluster.status.agent.lastSeen | age }} ago
      - text: has not checked in since it was deployed

  agent_pods: {list: pods, side: downstream, namespace: "{{ agent.namespace }}", labels: app=fleet-agent}
  agent_credential: {get: secrets, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent}
  agent_bootstrap:
    {get: secrets, side: downstream, namespace: "{{ agent.namespace }}", name: fleet-agent-bootstrap}

  controller_pods:
    list: pods
    namespace: "{{ fleet.namespace }}"
    labels: app=fleet-controller
    where: [{field: 'metadata.labels["fleet.cattle.io/shard-id"]', is: unset}]
  controller: {get: deployments.apps, namespace: "{{ fleet.namespace }}", name: fleet-controller}
  controller_down:
    holds:
      - any:
          - expr: shared.controller.spec.replicas == 0
          - all:
              - some: shared.controller_pods
              - none: shared.controller_pods
                where: [{not: {field: "status.containerStatuses[].ready", equals: false}}]

  managed_elsewhere:
    holds:
      - {field: 'metadata.labels["fleet.cattle.io/cluster-management"]', of: cluster, is: set}
      - {field: version, of: fleet, version: ">=0.13.0"}

  rancher_cluster:
    get: clusters.management.cattle.io
    name: '{{ cluster.metadata.labels["management.cattle.io/cluster-name"] | default("none") }}'
  rancher_lost_cluster:
    holds: [{condition: Connected, status: false, of: shared.rancher_cluster}]

  kubeconfig_secret:
    get: secrets
    keys: true
    namespace: "{{ shared.kubeconfig_namespace }}"
    name: "{{ cluster.spec.kubeConfigSecret }}"
  no_server_url:
    holds:
      - {field: apiServerURL, of: fleet.config, is: unset}
      - {not: {field: "keys[]", of: shared.kubeconfig_secret, equals: apiServerURL}}

  cluster_namespace: {get: namespaces, name: "{{ cluster.status.namespace }}"}
  gaps: {call: missing_deployments, with: {cluster: cluster}}
  warning_if_a_reconnect_would_uninstall:
    first:
      - {when: [{expr: shared.never_had_agent, if_unknown: false}], text: ""}
      - when: [{expr: shared.gaps is not seen}]
        text: Could not check that every Bundle for this cluster has its BundleDeployment. Make sure of that first.
      - when: [{some: shared.at_risk}]
        text: >-
          Do not do this yet: {{ shared.at_risk | listing }} has no BundleDeployment for this cluster,
          and an agent that connects would uninstall it.
    placeholder: >-
      First make sure that every Bundle for this cluster has its BundleDeployment. An agent that connects
      uninstalls each release that has none.
  reconnect_caution:
    text: >-
      Do that only once every Bundle for this cluster has its BundleDeployment. An agent that connects uninstalls
      each release that has none.
  restores: {list: restores.resources.cattle.io}
  # A redeploy and a restore both wipe signs of an earlier agent, so every sign must be absent.
  never_had_agent:
    holds:
      - {field: status.agent.lastSeen, of: cluster, is: unset}
      - {field: spec.redeployAgentGeneration, of: cluster, is: unset}
      - {none: shared.registrations, where: [{field: status.granted, is: set}]}
      - {none: shared.cluster_deployments, where: [{field: status.appliedDeploymentID, is: set}]}
      - none: shared.restores
  cluster_deployments: {call: deployments_of, with: {owner: cluster}}
  redeploy_pending:
    holds:
      - any:
          - {field: spec.redeployAgentGeneration, of: cluster, differs_from: cluster.status.agentDeployedGeneration}
          - {field: status.agentConfigChanged, of: cluster, is: set}
  # Fleet retries forever, with the same kubeconfig.
  kubeconfig_refused:
    holds:
      - condition: Imported
        of: cluster
        status: false
        matches: '(?i)provide credentials|unauthorized|forbidden|x509|secrets? "[^"]+" not found|invalid configuration'
  kubeconfig_namespace:
    value: cluster.spec.kubeConfigSecretNamespace | default(cluster.metadata.namespace)
    placeholder: NAMESPACE
  kubeconfig_advice:
    text: >-
      Fleet imports the cluster with the kubeconfig in the Secret
      {{ shared.kubeconfig_namespace }}/{{ cluster.spec.kubeConfigSecret }}.
  agent_generations: {value: "[cluster.spec.redeployAgentGeneration, cluster.status.agentDeployedGeneration]"}
  next_agent_generation:
    value: (shared.agent_generations | select | list + [0]) | max + 1
    placeholder: HIGHER_NUMBER

fixes:
  - id: redeploy-agent
    title: Redeploy the agent
    explain: |
      Raising spec.redeployAgentGeneration makes Fleet reinstall the agent with a new token. The new number is higher than both that field and status.agentDeployedGeneration, because Fleet ignores the value that it last deployed.
    guards:
      - checks: the Cluster is not being deleted
        that: [{field: metadata.deletionTimestamp, of: cluster, is: unset}]
        otherwise: "{{ cluster | path }} is being deleted, so Fleet installs no agent there."
      - checks: Fleet can install this agent
        that: [{field: spec.kubeConfigSecret, of: cluster, is: set}]
        otherwise: >-
          {{ cluster | path }} registered itself (it has no spec.kubeConfigSecret), so Fleet cannot
          reach it and a redeploy would do nothing. Upgrade its fleet-agent Helm release with
          --reset-then-reuse-values, and set only the token and tokenName of a new ClusterRegistrationToken.
      - checks: Fleet manages this cluster's agent
        that: [{expr: not shared.managed_elsewhere}]
        otherwise: >-
          The label fleet.cattle.io/cluster-management tells Fleet not to manage the agent of
          {{ cluster | path }}, so a redeploy would do nothing. Reinstall the agent with the
          tool that manages it.
      - checks: the agent is not disabled
        that: [{not: {expr: shared.agent_disabled}}]
        otherwise: Fleet's configuration sets bootstrap.localAgentDisabled, so it installs no agent on this cluster.
      - checks: Fleet's controller is not down
        that: [{not: {expr: shared.controller_down}, if_unknown: true}]
        otherwise: >-
          No fleet-controller pod is ready, so nothing would act on a redeploy. Fix the controller
          first: `fleetmedic triage` shows why it is down.
      - checks: Fleet has an API server URL to give the agent
        that: [{not: {expr: shared.no_server_url}, if_unknown: true}]
        otherwise: >-
          Fleet has no API server URL to give the agent, so it would not import the cluster. Run
          server-url-missing first.
      - checks: the cluster's namespace exists and is Active
        that:
          - any:
              - all:
                  - {field: status.namespace, of: cluster, is: set}
                  - {field: status.phase, of: shared.cluster_namespace, equals: Active}
              - expr: shared.never_had_agent
        otherwise: >-
          The namespace {{ cluster.status.namespace | default("for " ~ cluster.metadata.name) }} is
          missing or being deleted. An agent that connects and finds no BundleDeployments uninstalls
          every release that it had deployed. Run cluster-namespace-missing first.
      - checks: every Bundle for this cluster has its BundleDeployment
        that: [{any: [{none: shared.gaps.bundles}, {expr: shared.never_had_agent}]}]
        otherwise: >-
          {{ cluster | path }} has no BundleDeployment for {{ shared.gaps.bundles | listing }}. An
          agent that connects now would uninstall those workloads. Wait until Fleet has created
          them, or find out what blocks Fleet with `fleetmedic triage`.
      - checks: every GitRepo for this cluster has usable Bundles
        acknowledge: missing-bundles
        that:
          - any:
              - all: [{none: shared.gaps.gitrepos}, {none: shared.gaps.invalid}]
              - expr: shared.never_had_agent
        otherwise: >-
          No usable Bundle exists for {{ (shared.gaps.gitrepos + shared.gaps.invalid) | listing }}.
          If it was ever deployed to {{ cluster | path }}, an agent that connects now uninstalls it.
          Fix its sync first, or accept the risk if it was never deployed there.
    warnings:
      - say: >-
          The old agent is removed first. If the cluster cannot pull the image or reach the API
          server URL, it will have no agent.
      - when: [{none: shared.controller_pods, where: [{condition: Ready, status: true}]}]
        say: Could not confirm that a fleet-controller pod is ready. The redeploy waits until one is.
      - when: [{expr: shared.no_server_url}]
        say: Without an API server URL, Fleet does not import the cluster.
      - when: [{expr: shared.rancher_lost_cluster, if_unknown: false}]
        say: Rancher has lost its tunnel to this cluster, and Fleet installs the agent through it. The redeploy waits until the tunnel is back.
      - when: [{field: apiServerURL, of: fleet.config, is: loopback}]
        say: An agent that is given a loopback address cannot register. Check Fleet's apiServerURL.
      - when: [{field: status.expires, of: shared.import_token, older_than: "0"}]
        say: >-
          The import token {{ shared.import_token | path }} has expired but still exists. Fleet would use it
          again, so delete it if the new agent is also rejected.
    remember: {last_seen: cluster.status.agent.lastSeen}
    fix:
      object: cluster
      patch:
        spec:
          redeployAgentGeneration: "{{ shared.next_agent_generation }}"
      pending:
        when: [{expr: shared.redeploy_pending}]
        say: >-
          A redeploy is already pending, so a second one would not help. Fleet retries a failed import
          at intervals of up to 10 minutes.
          {% if shared.import_error %}The last attempt said: {{ shared.import_error | excerpt }}{% endif %}
      risk: medium
      disrupts: >-
        The Fleet agent of {{ cluster | path }} is deleted and installed again. Workloads keep
        running, but get no updates until the agent is back.
      no_undo: The old agent and its credential are deleted. Lowering spec.redeployAgentGeneration causes another redeploy.
    verify:
      within: 5m
      stop_if:
        - when: [{expr: shared.redeploy_pending}, {expr: shared.kubeconfig_refused}]
          say: >-
            The import fails: {{ shared.import_error | excerpt }}. {{ shared.kubeconfig_advice }}
            Correct it, then resume. Fleet tries again within 10 minutes.
      stages:
        - see: Fleet has deployed a new agent
          that:
            - field: status.agentDeployedGeneration
              of: cluster
              equals: "{{ cluster.spec.redeployAgentGeneration | default(0) }}"
            - {field: status.agentConfigChanged, of: cluster, is: unset}
        - see: A new registration has been granted
          optional: true
          that:
            - some: shared.registrations
              where: [{field: status.granted, is: set}, {field: metadata.creationTimestamp, after: fixed_at}]
        - see: The new agent has checked in
          that:
            - {field: status.agent.lastSeen, of: cluster, is: set, differs_from: before.last_seen}
    teach: |
      The controller compares spec.redeployAgentGeneration with status.agentDeployedGeneration, and redeploys whenever they differ. It then clears the last check-in, so only a new check-in shows that the agent works.
    quiz:
      question: How do you make Fleet redeploy this agent, in a way that works every time?
      answer: Raise spec.redeployAgentGeneration above both its values
      why: Fleet redeploys when the value in the spec and the deployed one differ, and a number above both always differs.
      wrong:
        - answer: Set spec.redeployAgentGeneration to -1, which means now
          why: That works once at most. The second time the value is the same, and nothing happens although the server answers 200.
          fix: {risk: medium, object: cluster, patch: {spec: {redeployAgentGeneration: -1}}}
        - answer: Delete the agent's pod, so that Fleet installs a new one
          why: The new pod reads the same Secrets and the same template, and fails in the same way.
          fix: {risk: medium, object: shared.agent_pods, delete: true}
        - answer: Set spec.redeployAgentGeneration to its deployed value
          why: Fleet acts only when the two values differ, so nothing happens.
