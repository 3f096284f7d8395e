format: 1
title: One agent checks in, and has stopped deploying
page: The new version of shop is on every cluster but one.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'WaitApplied(1) [Cluster fleet-default/edge-2]'}
reactions:
  - when: {manual: restart-agent}
    after: 30
    management: {heal: [BundleDeployment/*-edge-2-*/shop-web, Bundle/shop-web]}
expect:
  findings:
    - {runbook: agent-not-applying, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, cause: agent-idle}
  runs:
    - {runbook: agent-not-applying, targets: [shop], manual: [fix-cause, restart-agent], writes: [], outcome: resolved}
    - {runbook: agent-not-applying, targets: [edge-1], writes: [], outcome: not-present}
drill:
  symptom: late
  decision: fix
  because: You can restart that one agent, and its workloads keep running.
  hints:
    - Which cluster's BundleDeployment has not been applied?
    - Does that cluster's agent check in, and does its log have an error?
