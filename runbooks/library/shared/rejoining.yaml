# Giving a new token to an agent that registered itself, through its Helm release.
format: 1

probes:
  rejoin_name: {value: '"rejoin-" ~ cluster.metadata.name'}
  rejoin_advice:
    text: >-
      Save the text below as rejoin.yaml, and run the commands in order. Replace each placeholder in capital letters.
      They need Helm 3.17 or later, with Fleet's chart repository added as fleet. The release keeps its clientID,
      address and CA. Only the agent restarts. Delete rejoin-values.yaml afterwards, because it contains the token.
  fleet_version:
    value: fleet.version if fleet.version is seen else "VERSION"
    placeholder: VERSION

fixes:
  - id: rejoin
    title: Give the agent a new token
    manual:
      do: |
        {{ shared.warning_if_a_reconnect_would_uninstall }}
        {{ shared.rejoin_advice }}
      snippet: |
        apiVersion: fleet.cattle.io/v1alpha1
        kind: ClusterRegistrationToken
        metadata:
          name: {{ shared.rejoin_name | to_yaml }}
          namespace: {{ target.metadata.namespace | to_yaml }}
        spec:
          ttl: 1h
      commands:
        - kubectl --context {{ context }} apply -f rejoin.yaml
        - >-
          {{ kubectl }} wait clusterregistrationtokens.fleet.cattle.io {{ shared.rejoin_name }}
          --for {{ "jsonpath={.status.secretName}=" ~ shared.rejoin_name }}
        # The Secret's other values can be empty, and would replace the release's address and CA.
        - >-
          {{ kubectl }} get secret {{ shared.rejoin_name }} -o 'jsonpath={.data.values}'
          | base64 -d | (umask 077; grep '^token' > rejoin-values.yaml)
        # --reuse-values would keep the old chart's defaults and image. The agent's Bundle may own its workload.
        - >-
          helm --kube-context {{ shared.agent_context }} -n {{ agent.namespace }}
          upgrade fleet-agent fleet/fleet-agent --version {{ shared.fleet_version }}
          --reset-then-reuse-values --take-ownership --values rejoin-values.yaml
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      stages:
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
