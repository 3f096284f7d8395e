format: 1
title: The controller is upgraded, and the agent still has the version that uninstalls
based_on: helm-release-pending-first-install
installation: {fleet: 0.14.4}
downstream:
  edge-2:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-*}
        spec: {containers: [{name: fleet-agent, image: "registry.example.com:5000/rancher/fleet-agent:v0.14.2"}]}
expect:
  findings:
    - {runbook: helm-release-pending, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}
  runs:
    - {runbook: helm-release-pending, approve: [restart-agent], outcome: stopped, writes: []}
