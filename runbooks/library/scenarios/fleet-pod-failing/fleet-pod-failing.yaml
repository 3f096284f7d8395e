format: 1
title: An agent is OOMKilled before it can check in
page: edge-2 stopped getting deployments after it was given many more bundles.
installation: {rancher: none}
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      spec: {agentResources: {limits: {memory: 128Mi}}}
      status: {agent: {lastSeen: now-2h}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status: &waiting
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "WaitApplied(1) [Cluster fleet-default/edge-2]"}]
    - {kind: GitRepo, metadata: {name: shop}, status: *waiting}
downstream:
  edge-2:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-*}
        spec: {containers: [{name: fleet-agent, resources: {limits: {memory: 128Mi}}}]}
        status:
          conditions: [{type: Ready, status: "False"}]
          containerStatuses:
            - name: fleet-agent
              ready: false
              restartCount: 27
              state: {waiting: {reason: CrashLoopBackOff}}
              lastState: {terminated: {reason: OOMKilled, exitCode: 137, startedAt: now-3m, finishedAt: now-170s}}
reactions:
  - when: {object: Cluster/edge-2, field: spec.agentResources.limits.memory}
    if: [{field: spec.agentResources.limits.memory, matches: '^([2-9]\d\d|\d{4,})Mi$|Gi$'}]
    after: 70
    management: {heal: [Cluster/edge-2, BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
    downstream:
      edge-2: {restore: [Pod/fleet-agent-*]}
expect:
  findings:
    - {runbook: fleet-pod-failing, target: fleet-default/edge-2, confidence: confirmed, evidence: a limit of 128Mi and 27 restarts}
  unchecked: []
  runs:
    - runbook: fleet-pod-failing
      set: {memory_limit: 512Mi}
      approve: [raise-limit]
      outcome: resolved
      path: [check-pods, check-owner, choose-limit, raise-limit]
      writes: [{step: raise-limit, object: Cluster/edge-2, fields: {spec.agentResources.limits.memory: 512Mi}}]
    - {runbook: fleet-pod-failing, set: {memory_limit: 130Mi}, approve: [raise-limit], outcome: applied-not-resolved}
    - {runbook: fleet-pod-failing, set: {memory_limit: 100Mi}, approve: [raise-limit], outcome: refused, writes: []}
drill:
  symptom: late
  decision: fix
  because: You can raise the agent's memory limit in the Cluster.
  hints:
    - Find the cluster that has stopped checking in, and look at its agent's pod.
    - The log says nothing. Look at how the container's last run ended.
