format: 1
title: Rancher pins Fleet, and converts old status on its way through Fleet 0.12
installation: {fleet: 0.11.4}
contexts: []
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        resources!:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, perClusterState: [{clusterId: fleet-default/edge-1}]}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: rancher-config, namespace: cattle-system}
      data:
        fleet: |
          agentImage:
            repository: registry.example.com/rancher/fleet-agent
          image:
            repository: registry.example.com/rancher/fleet
            tag: v0.11.4
    - {apiVersion: management.cattle.io/v3, kind: Setting, metadata: {name: fleet-min-version}, value: 105.0.4+up0.11.4}
    - {apiVersion: management.cattle.io/v3, kind: Setting, metadata: {name: fleet-version}, value: 105.0.4+up0.11.4, source: env}
    - kind: BundleDeployment
      metadata: {name: fleet-agent-edge-1}
      status:
        appliedDeploymentID: s-earlier:options
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-2d, message: 'admission webhook "policy.example.com" denied the request: registry is not allowed'}
expect:
  findings:
    - {runbook: manifest-rejected, target: cluster-fleet-default-edge-1-2733641a2282/fleet-agent-edge-1}
  upgrades:
    - to: "0.13.4"
      risks:
        agent-upgrade-not-applied: [cluster-fleet-default-edge-1-2733641a2282/fleet-agent-edge-1]
        fleet-image-pinned: [cattle-fleet-system/fleet-controller]
        fleet-version-pinned: [fleet-min-version]
