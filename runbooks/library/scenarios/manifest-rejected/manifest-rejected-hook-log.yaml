format: 1
title: A migration fails before each upgrade
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {defaultNamespace: shop}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              pre-upgrade hooks failed: 1 error occurred: * job migrate failed: BackoffLimitExceeded
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Pod
        metadata: {name: migrate-x7k2p, namespace: shop, labels: {job-name: migrate}}
        spec: {containers: [{name: migrate, image: "registry.example.com/migrate:2"}]}
        status: {phase: Failed}
    logs: [{pod: migrate-x7k2p, lines: [The table orders is locked]}]
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: hook-fails
      evidence: The table orders is locked
