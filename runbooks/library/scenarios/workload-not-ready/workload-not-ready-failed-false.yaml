format: 1
title: Fleet reads Failed=False as an error
based_on: healthy-management-only
installation: {fleet: 0.12.4}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        ready: null
        nonReadyStatus: [{apiVersion: helm.cattle.io/v1, kind: HelmChart, namespace: shop, name: web}]
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-3h
            message: 'helmchart.helm.cattle.io shop/web error] Resource is current'
expect:
  findings:
    - runbook: workload-not-ready
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
      cause: failed-false-read-as-error
