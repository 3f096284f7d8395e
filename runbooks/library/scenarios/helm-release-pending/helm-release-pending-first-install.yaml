format: 1
title: This agent would uninstall an interrupted first install
installation: {fleet: 0.14.2}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: 'cannot re-use a name that is still in use'}
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Secret
        type: helm.sh/release.v1
        metadata:
          name: sh.helm.release.v1.shop-web.v1
          namespace: shop
          creationTimestamp: now-1h
          labels: {owner: helm, name: shop-web, status: pending-install, version: "1"}
reactions:
  - when: {manual: clear-revision}
    after: 20
    management:
      heal: [BundleDeployment/shop-web]
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-release-pending
      approve: [restart-agent]
      manual: [clear-revision]
      writes: []
      outcome: resolved
      says:
        - "delete secret sh.helm.release.v1.shop-web.v1"
