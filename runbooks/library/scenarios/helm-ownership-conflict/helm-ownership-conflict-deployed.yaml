format: 1
title: A commit adds another release's object to a bundle that is deployed
based_on: helm-ownership-conflict
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        release: shop/shop-web:4
        conditions:
          - type: Installed
            message: >-
              not installed: Unable to continue with update: ConfigMap "web" in namespace "shop" exists
              and cannot be imported into the current release: invalid ownership metadata; annotation
              validation error: key "meta.helm.sh/release-name" must equal "shop-web": current value is
              "shop-frontend"
reactions:
  - use: force-sync
    for: shop
    if: [{manual: move-object}]
    management: {heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
expect:
  findings: [{runbook: helm-ownership-conflict, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}]
  runs:
    - runbook: helm-ownership-conflict
      manual: [move-object]
      approve: [force-sync]
      outcome: resolved
      path: [check-release, check-rival, move-object, force-sync]
      says: [would uninstall that release, annotate configmap web --overwrite meta.helm.sh/release-name=shop-web]
