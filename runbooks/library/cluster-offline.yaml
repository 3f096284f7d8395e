format: 1
id: cluster-offline
title: A cluster's agent has stopped checking in
summary: |
  Fleet has no offline state. It keeps the last status that an agent reported, so a dead cluster can look ready while new commits wait. Distrust everything else that Fleet says about this cluster.
versions: All.
cure: Alert on the age of status.agent.lastSeen, since no Fleet condition does.
sources:
  - https://github.com/rancher/fleet/issues/594
  - https://github.com/rancher/rancher/issues/47514
symptoms: [WaitCheckIn, 'WaitApplied\(\d+\)']
look_alikes:
  - {sign: The agent's token is refused., runbook: agent-bootstrap-stuck}
  - {sign: The agent's pod crashes or cannot pull its image., runbook: fleet-pod-failing}
  - {sign: The last check-in is less than two intervals old. Agents report every 15 minutes.}
target: clusters.fleet.cattle.io

probes:
  rancher_cluster:
    get: clusters.management.cattle.io
    name: '{{ target.metadata.labels["management.cattle.io/cluster-name"] | default("none") }}'
  disconnected:
    holds: [{condition: Connected, status: false, of: rancher_cluster}]

detect:
  where: [{expr: shared.agent_silent}]
  evidence: "The agent of {{ target | path }} {{ shared.last_check_in }}."

steps:
  - id: check-tunnel
    title: Can Rancher reach the cluster?
    explain: |
      A redeploy needs a working path from the management cluster. Under Rancher that is the tunnel of cattle-cluster-agent.
    probe:
      that: [{expr: disconnected}]
      present: {say: Rancher has lost the cluster too., goto: bring-back}
      absent: {say: Nothing says that Rancher has lost the cluster.}
      unknown: {say: Rancher's view of the cluster was not seen.}

  - id: force-redeploy
    use: redeploy-agent
    then: end

  - id: bring-back
    title: Bring the cluster back
    manual:
      do: |
        Check that the cluster is powered on and can reach Rancher. Its agent reconnects by itself.
    remember: {last_seen: target.status.agent.lastSeen}
    verify:
      within: 20m
      stages:
        - see: The agent has checked in
          that: [{field: status.agent.lastSeen, is: set, differs_from: before.last_seen}]
