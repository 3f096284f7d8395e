format: 1
title: The ways in which a chart does not render
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-1-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              error while running post render on files: invalid cluster scoped object [name=api
              kind=ClusterRole apiVersion=rbac.authorization.k8s.io/v1] found
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: MalformedYAMLError: yaml: line 7: did not find expected key
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              execution error at (api/templates/ingress.yaml:9:14): a host is required
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              key values.yaml is missing from configmap shop/web, can't use it in valuesFrom
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-api
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-1-2733641a2282/shop-api]
      outcome: stopped
      says:
        - "Use defaultNamespace"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-1-2733641a2282/shop-web]
      outcome: stopped
      says:
        - "not valid YAML"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-2-fa259f31fe95/shop-api]
      outcome: stopped
      says:
        - "does not render"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-2-fa259f31fe95/shop-web]
      outcome: stopped
      says:
        - "helm.valuesFrom"
