format: 1
title: A folder has a README, and the other bundles below it
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {helm: null, resources!: [{name: README.md, content: The shop}]}
    - kind: BundleDeployment
      metadata: {name: shop-web}
      status: {resources: null}
expect:
  findings: []
