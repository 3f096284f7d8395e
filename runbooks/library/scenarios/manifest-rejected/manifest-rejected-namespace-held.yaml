format: 1
title: A finalizer holds the namespace of the release
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              create: failed to create: secrets "sh.helm.release.v1.shop-web.v2" is forbidden: unable to create new
              content in namespace shop because it is being terminated
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Namespace
        metadata: {name: shop}
        status:
          phase: Terminating
          conditions:
            - {type: NamespaceDeletionContentFailure, status: "False", message: All content successfully deleted}
            - type: NamespaceFinalizersRemaining
              status: "True"
              message: 'Some content in the namespace has finalizers remaining: example.com/hold in 1 resource instances'
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: namespace-terminating
      evidence: example.com/hold
