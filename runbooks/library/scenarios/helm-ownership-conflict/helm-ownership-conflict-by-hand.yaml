format: 1
title: Helm 4 meets an object that was made by hand, and is then removed
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-20s
            message: >-
              not installed: unable to continue with install: ConfigMap "web" in namespace "shop" exists
              and cannot be imported into the current release: invalid ownership metadata; annotation
              validation error: missing key "meta.helm.sh/release-name": must be set to "shop-web"
          - {type: Ready, status: "False", lastUpdateTime: now-20s, message: 'not ready'}
reactions:
  - use: force-sync
    for: shop
    management: {heal: [BundleDeployment/shop-web]}
expect:
  findings:
    - runbook: helm-ownership-conflict
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "no Helm release"
  runs:
    - runbook: helm-ownership-conflict
      manual: [adopt-object]
      approve: [force-sync]
      outcome: resolved
      says:
        - "takeOwnership: true"
