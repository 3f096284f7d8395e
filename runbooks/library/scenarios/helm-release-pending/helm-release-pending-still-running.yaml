format: 1
title: A new operation began a minute ago
based_on: helm-release-pending
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Secret
        type: helm.sh/release.v1
        metadata:
          name: sh.helm.release.v1.shop-web.v2
          namespace: shop
          creationTimestamp: now-1m
          labels: {owner: helm, name: shop-web, status: pending-upgrade, version: "2"}
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-release-pending
      approve: [restart-agent]
      writes: []
      outcome: unresolved
      says:
        - "Leave it alone"
