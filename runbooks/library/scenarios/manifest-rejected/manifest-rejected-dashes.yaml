format: 1
title: Helm 4.1 cuts one template at its dashes, and another is really wrong
installation: {fleet: 0.15.1}
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              error merging manifests: parsing api/templates/a.yaml: MalformedYAMLError: yaml: line 3: mapping
              values are not allowed in this context
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              error merging manifests: parsing web/templates/a.yaml: wrong node kind: expected MappingNode but got
              ScalarNode: node contents: --
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
      cause: invalid-yaml
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      cause: helm-splits-at-dashes
