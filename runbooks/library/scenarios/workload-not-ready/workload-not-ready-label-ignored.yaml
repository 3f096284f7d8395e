format: 1
title: Fleet drops a pod-security label, which only matters where the level differs
based_on: healthy-management-only
installation: {fleet: 0.15.5}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {options: {namespaceLabels: {pod-security.kubernetes.io/enforce: privileged}}}
      status:
        ready: null
        nonReadyStatus: [{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}]
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-3h
            message: 'deployment.apps shop/web [progressing,error] pods "web-1" is forbidden: violates PodSecurity "baseline:latest": hostPID=true'
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {namespaceLabels: {pod-security.kubernetes.io/enforce: baseline}}}
      status:
        ready: null
        nonReadyStatus: [{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}]
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-3h
            message: 'deployment.apps shop/web [progressing,error] pods "web-1" is forbidden: violates PodSecurity "baseline:latest": hostPID=true'
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {options: {namespaceLabels: {pod-security.kubernetes.io/enforce: privileged}}}
      status:
        ready: null
        nonReadyStatus: [{apiVersion: apps/v1, kind: DaemonSet, namespace: shop, name: web}]
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-3h
            message: 'daemonset.apps shop/web [progressing] Current: 0/3'
expect:
  findings:
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: security-label-ignored
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: pod-security
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-3-23975e30fc75/shop-web
      cause: security-label-probably-ignored
