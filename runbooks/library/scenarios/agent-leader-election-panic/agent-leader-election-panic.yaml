format: 1
title: A 0.12.0 image in the old StatefulSet hits a nil pointer
page: Rancher was upgraded an hour ago. edge-1 has deployed nothing since.
installation: {fleet: 0.12.0}
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-1h}}}
    - kind: BundleDeployment
      metadata: {name: fleet-agent-edge-1}
      status: {appliedDeploymentID: "s-old:1"}
    - kind: Bundle
      metadata: {name: fleet-agent-edge-1}
      status:
        conditions: [{type: Ready, status: "False", message: "WaitApplied(1) [Cluster fleet-default/edge-1]", lastUpdateTime: now-1h}]
downstream:
  edge-1:
    remove: [Deployment/fleet-agent, Pod/fleet-agent-*]
    objects:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: fleet-agent, namespace: cattle-fleet-system}
        spec:
          replicas: 1
          serviceName: fleet-agent
          selector: {matchLabels: {app: fleet-agent}}
          template:
            metadata: {labels: {app: fleet-agent}}
            spec: &old_template
              initContainers:
                - {name: fleet-agent-register, image: "rancher/fleet-agent:v0.12.0", command: [fleetagent, register]}
              containers:
                - {name: fleet-agent, image: "rancher/fleet-agent:v0.12.0", command: [fleetagent]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: fleet-agent-0, namespace: cattle-fleet-system, labels: {app: fleet-agent}, creationTimestamp: now-1h}
        spec: *old_template
        status:
          phase: Pending
          conditions: [{type: Ready, status: "False", lastTransitionTime: now-1h}]
          initContainerStatuses:
            - name: fleet-agent-register
              ready: false
              restartCount: 16
              state: {waiting: {reason: CrashLoopBackOff}}
              lastState: {terminated: {exitCode: 2, reason: Error, finishedAt: now-1m}}
    logs:
      - pod: fleet-agent-0
        container: fleet-agent-register
        previous: true
        lines:
          - "panic: runtime error: invalid memory address or nil pointer dereference"
          - github.com/rancher/fleet/internal/cmd/agent.(*FleetAgent).Run(0xc0001a2000, 0xc000418308)
reactions:
  - {use: agent-redeploy, for: edge-1}
expect:
  findings:
    - {runbook: agent-leader-election-panic, target: fleet-default/edge-1, confidence: confirmed, evidence: FleetAgent}
  runs:
    - runbook: agent-leader-election-panic
      approve: [force-redeploy]
      outcome: resolved
      path: [check-workload, check-log, force-redeploy]
      writes: [{step: force-redeploy, object: Cluster/edge-1, fields: {spec.redeployAgentGeneration: 1}}]
    - {runbook: agent-leader-election-panic, targets: [fleet-default/edge-2], outcome: not-present}
drill:
  symptom: late
  decision: fix
  because: A redeploy replaces the old pod template, and you can start one from the Cluster.
  hints:
    - What kind of workload is the agent on edge-1, and on edge-2?
    - Read the previous log of its init container.
