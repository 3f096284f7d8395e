format: 1
title: The controller is still 0.11, and would install the old template again
based_on: agent-leader-election-panic
management:
  objects:
    - kind: Pod
      metadata: {name: fleet-controller-*}
      spec: {containers: [{name: fleet-controller, image: "rancher/fleet:v0.11.5"}]}
expect:
  findings:
    - {runbook: fleet-chart-outdated, target: server-version}
    - {runbook: agent-leader-election-panic, target: fleet-default/edge-1}
  runs:
    - {runbook: agent-leader-election-panic, approve: [force-redeploy], outcome: refused, writes: [], says: [still runs 0.11.5]}
