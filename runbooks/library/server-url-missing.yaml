format: 1
id: server-url-missing
title: Fleet has no server URL, so it installs no agent
summary: |
  Fleet must tell each new agent which address to connect to. Under Rancher that address is the Setting server-url, which Helm's hostname does not fill in. While it is empty or a loopback address, clusters wait in WaitCheckIn and their bundles in WaitApplied. On a new Rancher an imported cluster does not even get its Fleet Cluster.
versions: All. Up to 0.12 the Cluster's Imported condition shows the error. From 0.13 it stays True, and there is only a warning in the log.
cure: Set CATTLE_SERVER_URL when you install Rancher, or apiServerURL when you install Fleet alone.
sources:
  - https://github.com/rancher/dashboard/issues/14559
  - https://github.com/rancher/fleet/issues/3838
symptoms:
  - cannot import cluster
  - CATTLE_SERVER_URL
  - 'server-url.*(empty|not set|localhost)'
look_alikes:
  - {sign: "Rancher logs TLS handshake errors. Those come from clients, and are not the cause."}
  - {sign: The URL is set and the agent cannot reach it., runbook: agent-cannot-reach-manager}
  - {sign: Standalone Fleet with only the local cluster needs no URL.}
  - {sign: Rancher has no CATTLE_SERVER_URL. That is normal once the Setting has a value.}
target: clusters.fleet.cattle.io
stage: connected
causes: [cluster-offline, agent-cannot-reach-manager, rollout-stalled, rancher-cluster-unlinked]

cases:
  - id: not-passed-on
    when: [{expr: usable_setting, if_unknown: false}, {expr: fleet_lacks_url}]
    cause: Rancher has its server-url, but Fleet has not received it.
    do: Look for a failed upgrade of Fleet's chart, or a value that overrides the address.
  - id: rancher-waits
    matches: &waits waiting for server-url setting to be set
    example: waiting for server-url setting to be set
    example_from: captured
    cause: Rancher has no server-url, so it does not finish the import and makes no Fleet Cluster.
    do: &set-url Set an address that every cluster can reach.
  - id: loopback-url
    when: [{field: apiServerURL, of: fleet.config, is: loopback}]
    cause: Fleet's server URL is a loopback address, which for an agent is its own pod.
    do: *set-url
  - id: import-refused
    matches: &no-url missing apiServerURL
    example: "error syncing 'fleet-local/local': handler import-cluster: missing apiServerURL in fleet config for cluster auto registration"
    example_from: source
    cause: Fleet refuses to import the cluster, because it has no server URL.
    do: *set-url
  - id: url-empty
    when: [{expr: fleet_lacks_url}]
    cause: Fleet's apiServerURL is empty.
    do: *set-url

inputs:
  server_url:
    ask: What is the Rancher server URL (https)? Without Rancher, enter the Kubernetes API server URL.
    type: url
    suggest: "{{ suggested_url }}"

probes:
  setting: {get: settings.management.cattle.io, name: server-url}
  setting_url: {value: setting.value | default(setting.default) | default(""), placeholder: URL}
  usable_setting:
    holds: [{expr: setting_url}, {not: {field: ., of: setting_url, is: loopback}}]
  usual_rancher: {get: deployments.apps, namespace: cattle-system, name: rancher}
  # The chart names the Deployment and the Ingress after its release.
  renamed_rancher:
    list: deployments.apps
    namespace: cattle-system
    where: [{field: "spec.template.spec.containers[name=rancher]", is: set}]
  rancher: {value: "usual_rancher or renamed_rancher[0]"}
  rancher_env:
    value: rancher | field("spec.template.spec.containers[name=rancher].env[name=CATTLE_SERVER_URL]")
  ingress:
    get: ingresses.networking.k8s.io
    namespace: cattle-system
    name: '{{ rancher.metadata.name if rancher is seen and rancher else "rancher" }}'
  ingress_host: {value: 'ingress | field("spec.rules[].host") | first | default("")'}
  suggested_url:
    first:
      - {when: [{expr: usable_setting}], value: setting_url}
      - {when: [{expr: ingress_host}], text: "https://{{ ingress_host }}"}
  fleet_lacks_url:
    holds:
      - any:
          - {field: apiServerURL, of: fleet.config, is: unset}
          - all: [{field: apiServerURL, of: fleet.config, is: loopback}, {field: status.agent.lastSeen, is: unset}]
  own_url:
    holds: [{field: "keys[]", of: shared.kubeconfig_secret, equals: apiServerURL}]
  # Rancher takes a few minutes to hand a new value on to Fleet, and an agent to check in.
  on_its_way:
    holds:
      - any:
          - {expr: usable_setting, if_unknown: false}
          - all: [{field: status.apiServerURL, is: set}, {not: {field: status.apiServerURL, is: loopback}}]
      - {not: {expr: shared.agent_silent}}
  # The Setting keeps `source: env` after the variable has been removed.
  set_by_environment:
    first:
      - {when: [{expr: rancher_env, if_unknown: false}], value: "true"}
      - when: [{some: rancher, where: [{field: "spec.template.spec.containers[name=rancher].envFrom", is: unset}], if_unknown: false}]
        value: "false"
      - {holds: [{field: source, of: setting, equals: env}]}
  answer: {call: who_answers, with: {url: inputs.server_url}}
  is_rancher_cluster: {holds: [{field: apiVersion, matches: ^management}]}
  agent_deployed:
    holds:
      - {not: {field: status.agentDeployedGeneration, of: cluster, is: absent}}
      - {not: {expr: shared.redeploy_pending}}
      - {field: status.apiServerURL, of: cluster, is: set}
  # Fleet only starts an import by itself if the address differs from the one that it last used.
  import_sleeps:
    holds:
      - expr: shared.redeploy_pending
      - {field: status.agentConfigChanged, of: cluster, is: unset}
      - {field: status.apiServerURL, of: cluster, is: set, equals: "{{ fleet.config.apiServerURL }}"}
  waiting_imports: {list: clusters.management.cattle.io, where: [&import-waits {condition: AgentDeployed, status: false, matches: *waits}]}
  # Under Rancher the cluster local has an address of its own.
  waiting_clusters:
    list: clusters.fleet.cattle.io
    where: [{field: metadata.name, not_equals: local}, {field: spec.kubeConfigSecret, is: set}, {field: status.agent.lastSeen, is: unset}]
  # Its built-in Rancher imports no cluster.
  harvester: {get: managedcharts.management.cattle.io, namespace: fleet-local, name: harvester}
  replaces_working_url:
    holds: [{expr: usable_setting}, {field: ., of: setting_url, differs_from: inputs.server_url}]

detect:
  - where:
      - &waiting
        any:
          - {field: status.agent.lastSeen, is: unset}
          - {field: status.agent.lastSeen, older_than: "{{ fleet.silent_after }}"}
      - &imported_by_fleet
        all: [{field: spec.kubeConfigSecret, is: set}, {field: metadata.deletionTimestamp, is: unset}]
      - {expr: fleet_lacks_url, if_unknown: false}
      - {not: {expr: own_url}, if_unknown: false}
      - expr: not on_its_way
    evidence: &evidence
      - "{{ target | path }} has no working agent."
      - Fleet's apiServerURL is {{ fleet.config.apiServerURL | default("empty") }}.
      - '{% if setting %}Rancher''s Setting server-url is {{ setting_url | default("empty") }}.{% endif %}'
  # The same, where the ConfigMap or the cluster's kubeconfig Secret cannot be read.
  - where:
      - *waiting
      - *imported_by_fleet
      - any:
          - expr: fleet_lacks_url
          - expr: fleet_lacks_url is not seen and usable_setting is seen and setting and not usable_setting
          - {condition: Imported, status: false, matches: *no-url}
      - {not: {expr: own_url}, if_unknown: true}
      - expr: not on_its_way
      - {expr: fleet_lacks_url, if_unknown: true}
    confidence: likely
    evidence: *evidence
  - target: clusters.management.cattle.io
    where: [*import-waits, {field: metadata.deletionTimestamp, is: unset}, {not: {expr: usable_setting}}, {none: cluster}]
    optional: true
    evidence:
      - Rancher does not finish the import of {{ target.spec.displayName }}, so Fleet does not know that cluster.
      - Rancher's Setting server-url is {{ setting_url | default("empty") }}.

notices:
  - target: settings.management.cattle.io
    where:
      - {field: metadata.name, equals: server-url}
      - {not: {expr: setting_url}}
      - {none: waiting_imports, if_unknown: true}
      - {none: waiting_clusters, if_unknown: true}
      - {none: harvester, if_unknown: true}
    evidence: It is empty. No import waits for it yet, but no cluster can be imported or get a new agent until it is set.

steps:
  - id: check-setting
    title: Does Rancher know its own address?
    if: Fleet runs under Rancher
    when: [{expr: fleet.rancher, if_unknown: true}]
    explain: |
      Ignore TLS handshake errors in Rancher's log, and errors about missing content in Fleet's log. They are not the cause.
    probe:
      that: [{expr: usable_setting}, {expr: fleet_lacks_url}]
      present:
        say: Yes, server-url is {{ setting_url }}. But Fleet has not received it.
        goto: pass-it-on
      absent: {say: 'The Setting server-url is {{ setting_url | default("empty") }}.'}
      unknown: {say: Could not check the Setting or Fleet's configuration.}
    teach: |
      The address is copied from CATTLE_SERVER_URL to the Setting server-url, then into the fleet chart's values and the ConfigMap fleet-controller, and finally to each agent.
    quiz:
      question: A new Rancher logs TLS handshake errors, and its clusters stay in WaitCheckIn. What do you check first?
      answer: The address in the Setting named server-url
      why: Without it Fleet installs no agent, so there is none that could check in.
      wrong:
        - answer: The names in Rancher's certificate
          why: No agent exists yet, so the errors come from other clients.
        - answer: The hostname in Rancher's Helm values
          why: It only names the Ingress. Fleet never sees it.

  - id: ask-url
    title: Enter the server URL
    ask: server_url

  - id: choose-route
    title: Where should the address be set?
    choose:
      - label: In Rancher's Setting. Rancher does not restart
        when: [{expr: fleet.rancher}]
        goto: set-server-url
      - label: In the environment of Rancher's Deployment. Rancher restarts
        when: [{some: rancher}]
        goto: set-server-url-env
      - label: In the environment of Rancher's Docker container, by hand
        when: [{expr: fleet.rancher}, {none: rancher}]
        goto: recreate-container
      - label: In the values of standalone Fleet, by hand
        when: [{expr: not fleet.rancher}, {none: rancher}]
        goto: upgrade-fleet

  - id: set-server-url
    title: Set Rancher's server-url
    explain: &passed-on |
      Rancher passes the address to Fleet, which then installs the agents.
    guards:
      - checks: the environment does not override the Setting
        that: [{expr: not set_by_environment}]
        otherwise: >-
          CATTLE_SERVER_URL in Rancher's environment overrides the Setting, even when it is empty,
          so this change would be ignored or lost at the next start. Change the variable instead,
          with set-server-url-env or, in Docker, recreate-container.
      - &keeps_working_url
        checks: no working address is replaced
        that: [{expr: not replaces_working_url}]
        otherwise: >-
          server-url is {{ setting_url }} already. Changing it redeploys every agent, and disconnects those that
          cannot reach the new address. Plan that as a migration.
      - &has_no_path
        checks: the address has no path
        that: [{not: {field: ., of: inputs.server_url, matches: '^https://[^/]+/'}}]
        otherwise: Rancher's address has no path. Give it again without the part after the host and the port.
      - &leads_here
        checks: the address does not lead somewhere else
        acknowledge: other-server
        that: [{field: result, of: answer, not_equals: other, if_unknown: true}]
        otherwise: >-
          From this computer, {{ inputs.server_url }} leads to {{ answer.detail }}. Agents would send their credentials
          there. Check the address, and accept this only if it leads to this Rancher from the clusters.
    warnings:
      - &check_address
        say: Agents will connect to {{ inputs.server_url }}. Every cluster must be able to reach it, and trust its certificate.
      - &not_reached
        when: [{field: result, of: answer, equals: unreachable}]
        say: Could not reach {{ inputs.server_url }} from this computer ({{ answer.detail }}), so it is not known to lead to this Rancher.
      - &may_uninstall
        when: [{expr: not is_rancher_cluster}, {not: {expr: shared.safe_to_reconnect}}]
        say: "Fleet will install the agent of {{ target | path }}. {{ shared.warning_if_a_reconnect_would_uninstall }}"
    remember: &last_seen {last_seen: cluster.status.agent.lastSeen}
    fix:
      object: setting
      patch: {value: "{{ inputs.server_url }}"}
      risk: medium
    verify: &address_arrives
      within: 15m
      resolves: false
      stages:
        - see: Fleet has the address
          that:
            - any:
                - all: [{field: apiServerURL, of: fleet.config, is: set}, {not: {field: apiServerURL, of: fleet.config, is: loopback}}]
                # The configuration may not be readable, and then only this shows it.
                - all: [{expr: fleet.config is not seen}, &checked-in {field: status.agent.lastSeen, of: cluster, is: set, differs_from: before.last_seen}]
    then: restart-import
    quiz:
      question: The Setting is empty, and Rancher has no CATTLE_SERVER_URL. What is the least disruptive fix?
      answer: Set server-url to the https address that clusters use
      why: Rancher passes it on to Fleet without a restart.
      wrong:
        - answer: Set server-url to https://localhost, on the same host
          why: To an agent, localhost is its own pod.
          fix: {risk: medium, object: setting, patch: {value: 'https://localhost'}}
        - answer: Set apiServerURL in Fleet's ConfigMap to that address
          why: Rancher owns that chart, and puts the empty value back at its next upgrade.

  - id: set-server-url-env
    title: Set CATTLE_SERVER_URL on Rancher
    explain: *passed-on
    guards: [*keeps_working_url, *has_no_path, *leads_here]
    warnings:
      - *check_address
      - *not_reached
      - *may_uninstall
      - say: &helm_values >-
          A Helm upgrade of Rancher can undo this. To keep the change, add this entry to its values:
          extraEnv: [{name: CATTLE_SERVER_URL, value: "{{ inputs.server_url }}"}]
    remember: *last_seen
    fix:
      object: rancher
      set_env: {container: rancher, name: CATTLE_SERVER_URL, value: "{{ inputs.server_url }}"}
      risk: medium
      disrupts: Rancher restarts. Its UI, and every kubeconfig that goes through it, may be unavailable for a few minutes.
      follow_up: *helm_values
    verify: *address_arrives
    then: restart-import

  - id: recreate-container
    title: Recreate Rancher's container
    manual:
      do: |
        {{ "" if is_rancher_cluster else shared.warning_if_a_reconnect_would_uninstall }}
        Rancher is down while you do this, with its UI and every kubeconfig that goes through it. On the Docker host, find the CONTAINER, and fill in the last command from what docker inspect shows:
        OPTIONS: each port, the restart policy and --privileged from HostConfig, and your own variables from Config.Env.
        IMAGE: the ID under Image. A tag such as latest could upgrade Rancher.
        ARGUMENTS: Config.Cmd, such as --no-cacerts. It may be empty.
        Do not remove the old container before the new one works: its volume holds all of Rancher's data. Never run both at once.
      commands:
        - docker ps
        - docker inspect CONTAINER
        - docker update --restart=no CONTAINER && docker stop CONTAINER
        - docker run -d --volumes-from CONTAINER OPTIONS -e {{ "CATTLE_SERVER_URL=" ~ inputs.server_url }} IMAGE ARGUMENTS
    remember: *last_seen
    verify: *address_arrives
    then: restart-import

  - id: upgrade-fleet
    title: Give Fleet the address
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        Upgrade Fleet's Helm release with the address. Keep the version that is installed, and put the CA certificate of that API server in ca.pem first. Fleet's controllers restart, and Fleet reinstalls every agent that has no address of its own.
      commands:
        - >-
          helm --kube-context {{ context }} -n {{ fleet.namespace }} upgrade fleet fleet/fleet
          --version {{ shared.fleet_version }} --reuse-values
          --set {{ "apiServerURL=" ~ inputs.server_url }} --set-file apiServerCA=ca.pem
    remember: *last_seen
    verify: *address_arrives
    then: restart-import

  - id: pass-it-on
    title: Find out why Fleet does not have the URL
    manual:
      do: |
        Rancher passes the address on by upgrading its fleet chart. Look for a failed upgrade, and for an apiServerURL under the key fleet of the ConfigMap rancher-config, which overrides it. Remove such an entry from {{ shared.chart_values_home }}. {{ shared.chart_values_reach }}
      commands:
        - helm --kube-context {{ context }} -n {{ fleet.namespace }} history fleet
        - kubectl --context {{ context }} -n cattle-system get configmap rancher-config -o 'jsonpath={.data.fleet}'
    remember: *last_seen
    verify: *address_arrives

  - id: restart-import
    title: Make Fleet start the import
    if: a redeploy waits, and Fleet has got the address back that it had before
    when: [{expr: import_sleeps, if_unknown: false}]
    explain: |
      To Fleet the address has not changed, so it does not look at this Cluster again. Any change of the Cluster makes it do so.
    warnings: [{when: [{not: {expr: shared.safe_to_reconnect}}], say: "{{ shared.warning_if_a_reconnect_would_uninstall }}"}]
    remember: *last_seen
    fix:
      object: cluster
      patch: {metadata: {annotations: {fleetmedic/import-restarted: "{{ now }}"}}}
      risk: low
    verify:
      resolves: false
      stages: [&deployed {see: Fleet has deployed the agent, that: [{expr: agent_deployed}]}]

  - id: await-agent
    title: Wait for the agent
    explain: |
      Up to Fleet 0.12, a failed import is retried with a backoff of up to 10 minutes, so this can take that long. Any new annotation on the Cluster ends that wait.
    verify:
      within: 15m
      stages:
        - {see: The Fleet Cluster exists, optional: true, that: [{some: cluster}]}
        - {<<: *deployed, optional: true}
        - {see: The agent has checked in, that: [*checked-in]}
