format: 1
title: A 0.12.4 agent panics about leaseDuration, minutes after its last check-in
based_on: agent-leader-election-panic
installation: {fleet: 0.12.4}
management:
  heal: [Cluster/edge-1, Bundle/fleet-agent-edge-1, BundleDeployment/fleet-agent-edge-1]
downstream:
  edge-1:
    objects:
      - kind: StatefulSet
        metadata: {name: fleet-agent}
        spec:
          template:
            spec:
              initContainers: [{name: fleet-agent-register, image: "registry.example.com:5000/mirror/fleet-agent:v0.12.4"}]
    logs:
      - pod: fleet-agent-0
        container: fleet-agent-register
        previous: true
        replace: true
        lines: ["panic: leaseDuration must be greater than renewDeadline"]
expect:
  findings:
    - {runbook: agent-leader-election-panic, target: fleet-default/edge-1, confidence: confirmed, evidence: leaseDuration}
  runs: [{runbook: agent-leader-election-panic, approve: [force-redeploy], outcome: resolved}]
