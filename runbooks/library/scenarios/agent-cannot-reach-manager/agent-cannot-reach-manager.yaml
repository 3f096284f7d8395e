format: 1
title: A cluster's DNS no longer resolves the management cluster
page: Deployments to edge-1 have been waiting since its network was changed.
management:
  objects:
    - {kind: Cluster, metadata: {name: edge-1}, status: {agent: {lastSeen: now-3h}}}
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-1-*"}
      status: {appliedDeploymentID: "s-earlier:1"}
    - kind: Bundle
      metadata: {name: shop-api}
      status: &waiting
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-2h, message: "WaitApplied(1) [Cluster fleet-default/edge-1]"}]
    - {kind: GitRepo, metadata: {name: shop}, status: *waiting}
downstream:
  edge-1:
    logs:
      - pod: fleet-agent-*
        lines:
          - >-
            level=error msg="Current credential failed, falling back to reregistering: Get
            \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/bundledeployments\":
            dial tcp: lookup rancher.example.com on 10.43.0.10:53: no such host"
          - >-
            level=error msg="Failed to register agent: re-registration failed: looking up secret
            cattle-fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found"
reactions:
  - when: {manual: open-agent-path}
    after: 75
    management: {heal: [Cluster/edge-1, BundleDeployment/shop-api, Bundle/shop-api, GitRepo/shop]}
expect:
  findings:
    - {runbook: agent-cannot-reach-manager, target: fleet-default/edge-1, confidence: confirmed, evidence: "cannot reach rancher.example.com: dial tcp"}
  unchecked: []
  runs:
    - runbook: agent-cannot-reach-manager
      manual: [open-agent-path]
      outcome: resolved
      path: [check-import, check-log, open-agent-path]
      writes: []
      says: [The name does not resolve, restarts RKE2 or K3s on every node, "NODE_CIDR,POD_CIDR,SERVICE_CIDR"]
drill:
  symptom: late
  decision: escalate
  because: Whoever runs that cluster's network must repair its DNS. A new agent would use the same DNS.
  hints:
    - Find the cluster that has stopped checking in, and read its agent's log.
    - Ignore the last log line, which comes from a fallback. Read the line before it.
