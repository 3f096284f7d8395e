format: 1
title: Fleet 0.11 without Rancher, with old status, values files and agents that would not follow
installation: {fleet: 0.11.4, rancher: none}
contexts: []
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        resources!:
          - {apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, perClusterState: [{clusterId: fleet-default/edge-1}]}
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec: {helm: {valuesFiles: [values.yaml]}}
    - like: Bundle/platform-monitoring
      metadata: {name: platform-logs}
      spec: {helm: {chart: ., valuesFiles: [prod/values.yaml]}}
    - like: Bundle/platform-monitoring
      metadata: {name: platform-traces}
      spec: {helm: {chart: ., valuesFiles: [values.yaml, prod-values.yaml]}}
    - kind: Cluster
      metadata: {name: edge-1, labels: {fleet.cattle.io/non-managed-agent: ""}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {options: {helm: {values: {replicas: 2}}}}
    # It has no Helm values to lose.
    - kind: Cluster
      metadata: {name: edge-2, labels: {fleet.cattle.io/non-managed-agent: "true"}}
    - kind: ConfigMap
      metadata: {name: fleet-controller}
      data: {config: {agentImage: "registry.example.com/rancher/fleet-agent:v0.11.2"}}
expect:
  upgrades:
    - to: "0.11.5"
      risks:
        agent-image-pinned: &controller [cattle-fleet-system/fleet-controller]
    - to: "0.12.0"
      risks:
        old-status-unreadable: [fleet-default/shop]
        chart-values-left-out: [fleet-default/platform-monitoring]
        agent-image-pinned: *controller
    - to: "0.13.4"
      risks:
        old-status-not-converted: [fleet-default/shop]
        chart-values-left-out: [fleet-default/platform-monitoring]
        chart-values-share-a-name: [fleet-default/platform-logs]
        unmanaged-agent-loses-values: [fleet-default/edge-1]
        agent-image-pinned: *controller
