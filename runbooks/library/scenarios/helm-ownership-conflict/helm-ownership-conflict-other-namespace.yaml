format: 1
title: An old agent finds the release in another namespace
installation: {fleet: 0.3.5}
contexts: []
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        release: null
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              rendered manifests contain a resource that already exists. Unable to continue with install:
              ClusterRole "web" in namespace "" exists and cannot be imported into the current release:
              invalid ownership metadata; annotation validation error: key
              "meta.helm.sh/release-namespace" must equal "shop": current value is "legacy"
expect:
  findings:
    - runbook: helm-ownership-conflict
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "ClusterRole web exists and belongs to the release legacy/shop-web"
  runs:
    - runbook: helm-ownership-conflict
      outcome: stopped
      says:
        - "defaultNamespace: legacy"
