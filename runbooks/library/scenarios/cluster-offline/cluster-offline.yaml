format: 1
title: An agent was removed, and a commit waits for it
page: The new release of shop-web has reached every cluster but one, and that one shows no error.
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        agent: {lastSeen: now-2d}
        display: {state: WaitApplied}
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "WaitApplied(1) [Bundle shop-web]"}]
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status: &waiting
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1h, message: "WaitApplied(1) [Cluster fleet-default/edge-2]"}]
    - {kind: GitRepo, metadata: {name: shop}, status: *waiting}
downstream:
  edge-2: {remove: [Deployment/fleet-agent, Pod/fleet-agent-*]}
reactions:
  - use: agent-redeploy
    for: edge-2
    management: {heal: [BundleDeployment/*-edge-2-*/*, Bundle/shop-web, GitRepo/shop, Cluster/edge-2]}
expect:
  findings:
    - {runbook: cluster-offline, target: fleet-default/edge-2, confidence: confirmed, evidence: "there: shop-web"}
  unchecked: []
  runs:
    - runbook: cluster-offline
      approve: [force-redeploy]
      outcome: resolved
      path: [check-tunnel, check-agent, force-redeploy]
      writes: [{step: force-redeploy, object: Cluster/edge-2, fields: {spec.redeployAgentGeneration: 1}}]
    - {runbook: cluster-offline, targets: [fleet-default/edge-1], outcome: not-present}
drill:
  symptom: late
  decision: fix
  because: The cluster is up and has no agent. A redeploy from the Cluster installs one.
  hints:
    - Fleet has no offline state. Compare the clusters' last check-ins.
    - Rancher still reaches the cluster. Look for Fleet's agent on it.
