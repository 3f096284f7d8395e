format: 1
title: Two bundles hold one object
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
            lastUpdateTime: now-1h
            message: >-
              not installed: Unable to continue with install: ConfigMap "web" in namespace "shop" exists
              and cannot be imported into the current release: invalid ownership metadata; annotation
              validation error: key "meta.helm.sh/release-name" must equal "shop-web": current value is
              "shop-api"
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
reactions:
  - when: {manual: remove-duplicate}
    after: 20
    management:
      heal: [BundleDeployment/shop-web]
expect:
  findings:
    - runbook: helm-ownership-conflict
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-ownership-conflict
      manual: [remove-duplicate]
      outcome: resolved
      says:
        - "keep it in shop-api"
