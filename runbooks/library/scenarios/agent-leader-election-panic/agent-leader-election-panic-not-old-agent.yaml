format: 1
title: A silent agent whose StatefulSet still has its 0.11 image
based_on: agent-leader-election-panic
downstream:
  edge-1:
    remove: [Pod/fleet-agent-0]
    objects:
      - kind: StatefulSet
        metadata: {name: fleet-agent}
        spec:
          template:
            spec:
              initContainers: [{name: fleet-agent-register, image: "rancher/fleet-agent:v0.11.5"}]
              containers: [{name: fleet-agent, image: "rancher/fleet-agent:v0.11.5"}]
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-1}]
  runs: [{runbook: agent-leader-election-panic, outcome: not-present}]
