format: 1
title: One cluster cannot reach a HelmOp's chart repository
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmOp
      metadata: {name: shop-web, namespace: fleet-default}
      spec: {helm: {repo: "https://charts.example.com", chart: web, version: 4.2.0}}
    - kind: BundleDeployment
      metadata:
        name: shop-web
        namespace: "*-edge-2-*"
        labels: {fleet.cattle.io/fleet-helm-name: shop-web, fleet.cattle.io/repo-name: null}
      spec: {options: {helm: {repo: "https://charts.example.com", chart: web, version: 4.2.0}}}
      status:
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: 'failed to fetch "https://charts.example.com/index.yaml": dial tcp 192.0.2.9:443: i/o timeout'
    - kind: Bundle
      metadata:
        name: shop-web
        labels: {fleet.cattle.io/fleet-helm-name: shop-web, fleet.cattle.io/repo-name: null}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: "ErrApplied(1) [Cluster fleet-default/edge-2: failed to fetch]"}
reactions:
  - when: {manual: mend-chart}
    after: 30
    management: {heal: [BundleDeployment/*-edge-2-*/shop-web]}
expect:
  findings:
    - {runbook: chart-fetch-failed, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web}
  runs:
    - {runbook: chart-fetch-failed, manual: [mend-chart], outcome: resolved, says: [must be able to reach charts.example.com]}
