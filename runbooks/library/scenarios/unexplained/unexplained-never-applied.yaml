format: 1
title: A Bundle waits, no BundleDeployment complains, and the agent may or may not run
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-20m, message: 'WaitApplied(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-20m, message: 'WaitApplied(1) [Cluster fleet-default/edge-2]'}
    - kind: Cluster
      metadata: {name: edge-2}
      status: {agent: {lastSeen: now-30m}}
expect:
  findings:
    - runbook: unexplained
      target: fleet-default/shop-web
      evidence: "WaitApplied(1)"
