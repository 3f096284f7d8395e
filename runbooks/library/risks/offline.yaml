format: 1

risks:
  - id: agent-offline
    title: An agent is offline and will not follow the upgrade
    target: clusters.fleet.cattle.io
    where: [{expr: shared.agent_silent}]
    effect: >-
      An agent installs its own new version, so one that is offline keeps the old version until it connects again.
      After the upgrade, it is also harder to tell whether the upgrade caused the outage.
    evidence: "The agent of {{ target | path }} {{ shared.last_check_in }}."
    do: >-
      Bring the agent back before you upgrade. If the cluster is switched off on purpose, check the version of its
      agent when it returns.
    runbook: cluster-offline
