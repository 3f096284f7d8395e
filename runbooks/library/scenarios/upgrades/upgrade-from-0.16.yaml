format: 1
title: Fleet 0.16.0 with tenants whose ServiceAccounts would need more rights
installation: {fleet: 0.16.0, rancher: none}
contexts: []
management:
  objects:
    - {apiVersion: fleet.cattle.io/v1alpha1, kind: Policy, metadata: {name: tenants, namespace: team-a}, requireServiceAccount: true}
    - {apiVersion: fleet.cattle.io/v1alpha1, kind: Policy, metadata: {name: open, namespace: team-b}, allowedServiceAccounts: [deployer]}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      spec: {options: {serviceAccount: deployer, namespaceLabels: {team: web}}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {serviceAccount: deployer}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      spec: {options: {namespaceLabels: {team: web}}}
expect:
  upgrades:
    - to: "0.16.1"
      risks:
        namespace-changed-as-service-account: [cluster-fleet-default-edge-1-2733641a2282/shop-web]
        namespaces-not-created: [team-a/tenants]
