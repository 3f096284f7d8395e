format: 1
title: The first install of a bundle whose name is too long for Helm was interrupted
management:
  objects:
    - like: BundleDeployment/*-edge-2-*/shop-web
      metadata: {name: observability-clusters-production-addons-kube-prometheus-stack}
      status:
        release: null
        appliedDeploymentID: null
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: now-1h, message: cannot re-use a name that is still in use}
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Secret
        type: helm.sh/release.v1
        metadata:
          name: sh.helm.release.v1.observability-clusters-production-addons-kube-p-1b0a7.v1
          namespace: shop
          creationTimestamp: now-1h
          labels: {owner: helm, name: observability-clusters-production-addons-kube-p-1b0a7, status: pending-install, version: "1"}
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/observability-clusters-production-addons-kube-prometheus-stack
  runs:
    - runbook: helm-release-pending
      outcome: stopped
      says: [delete secret sh.helm.release.v1.observability-clusters-production-addons-kube-p-1b0a7.v1]
