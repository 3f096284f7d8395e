format: 1
title: Fleet 0.13 with objects that Helm 4 and stricter releases would hit
installation: {fleet: 0.13.4, rancher: none}
contexts: []
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {branch: null, revision: v2.0.0}}
    - {kind: GitRepo, metadata: {name: platform}, spec: {revision: v2.0.0}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: ImageScan
      metadata: {name: web, namespace: fleet-default}
      spec: {image: registry.example.com/acme/web, interval: 5m, gitrepoName: shop}
    - {apiVersion: v1, kind: Secret, metadata: {name: edge-1-kubeconfig, namespace: provisioning}, stringData: {value: simulated}}
    - {kind: Cluster, metadata: {name: edge-1}, spec: {kubeConfigSecretNamespace: provisioning}}
    - {kind: Cluster, metadata: {name: edge-2}, spec: {kubeConfigSecretNamespace: fleet-default}}
    - kind: Bundle
      metadata: {name: shop-api}
      spec:
        helm:
          chart: s3::https://storage.example.com/charts/api-1.0.0.tgz
          templateValues: {database: '${ getHostByName "db.example.com" }'}
    - kind: Bundle
      metadata: {name: shop-web}
      spec:
        helm:
          chart: https://storage.example.com/s3/web-1.0.0.tgz
          templateValues: {cluster: "${ .ClusterName }", note: getHostByName is not used}
        resources:
          - {name: plain.json, content: '{"apiVersion": "v1", "kind": "ConfigMap"}'}
          - {name: templates/settings.yaml, content: "kind: ConfigMap\ndata:\n  settings: |\n    {{ .Values | toJson }}\n"}
    - kind: Bundle
      metadata: {name: platform-monitoring}
      spec:
        resources:
          - {name: templates/extra.yaml, content: "{{- range .Values.extra }}\n---\n{{ toJson . }}\n{{- end }}\n"}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {options: {serviceAccount: deployer, helm: {valuesFrom: [{secretKeyRef: {name: web, namespace: common}}]}}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {serviceAccount: deployer, helm: {valuesFrom: [{secretKeyRef: {name: web, namespace: shop}}]}}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {options: {helm: {valuesFrom: [{secretKeyRef: {name: web, namespace: common}}]}}}
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-1-*"}
      spec: {options: {helm: {timeoutSeconds: 300}}}
      status: &waiting
        ready: false
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-1m}]
        nonReadyStatus: [{apiVersion: db.example.com/v1, kind: Database, namespace: shop, name: orders, summary: {state: updating, transitioning: true}}]
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status: *waiting
expect:
  upgrades:
    - {to: "0.13.9", risks: {}}
    - to: "0.15.0"
      risks:
        revision-not-cloned: [fleet-default/shop]
        json-manifest-rejected: [fleet-default/platform-monitoring]
        image-scans-disabled: [fleet-default/web]
        bucket-charts-removed: [fleet-default/shop-api]
        helm-waits-for-custom-resources: &waits [cluster-fleet-default-edge-1-2733641a2282/shop-api]
    - to: "0.16.1"
      risks:
        image-scans-disabled: [fleet-default/web]
        bucket-charts-removed: [fleet-default/shop-api]
        helm-waits-for-custom-resources: *waits
        host-lookup-removed: [fleet-default/shop-api]
        kubeconfig-namespace-refused: [fleet-default/edge-1]
        values-read-as-service-account: [cluster-fleet-default-edge-1-2733641a2282/shop-web]
