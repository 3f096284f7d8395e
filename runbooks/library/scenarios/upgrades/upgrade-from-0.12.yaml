format: 1
title: Fleet 0.12 with a HelmApp, OCI storage, unknown SSH hosts and a Bundle of an unlucky size
installation: {fleet: 0.12.6, rancher: none}
contexts: []
management:
  objects:
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: HelmApp
      metadata: {name: cache, namespace: fleet-default}
      spec: {helm: {repo: "https://charts.example.com", chart: cache}}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {ociRegistry: {reference: registry.example.com/bundles}}
    - {kind: Bundle, metadata: {name: shop-api}, spec: {contentsId: s-0123456789abcdef}}
    - {apiVersion: v1, kind: Secret, type: kubernetes.io/ssh-auth, metadata: {name: key-only, namespace: fleet-default}, stringData: {ssh-privatekey: simulated}}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: known-hosts, namespace: cattle-fleet-system}
      data:
        known_hosts: |
          listed.example.com ssh-ed25519 AAAAsimulated
          [listed.example.com]:2222 ssh-ed25519 AAAAsimulated
    - {like: GitRepo/platform, metadata: {name: unknown-host, creationTimestamp: now-1m}, spec: {clientSecretName: key-only}}
    - {like: GitRepo/unknown-host, metadata: {name: unknown-port}, spec: {repo: "ssh://git@listed.example.com:7999/acme/a.git"}}
    - {like: GitRepo/unknown-host, metadata: {name: listed-host}, spec: {repo: "git@listed.example.com:acme/a.git"}}
    - {like: GitRepo/unknown-host, metadata: {name: listed-port}, spec: {repo: "ssh://git@listed.example.com:2222/acme/a.git"}}
    - {like: GitRepo/unknown-host, metadata: {name: public-host}, spec: {repo: "git@github.com:acme/a.git"}}
    # OCI storage was never turned on for this one.
    - {kind: GitRepo, metadata: {name: platform}, spec: {ociRegistry: {reference: registry.example.com/bundles}}}
    # 513 bytes, and 514.
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Content
      metadata: {name: s-545be652f453ea913fe6806e87e6cf4f85bb6d696781b7f9497fc31844749}
      content: H4sIAAAAAAACA6tWKkotzi8tSk4tVrKKrlbKS8xNVbJSSs7PS8tMz00s0KtMzM1R0gEJlKTmlQCllBUqRsEwADF5SrWxtVwAh1ruhwECAAA=
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Content
      metadata: {name: s-121b29245835170d0c3a2d8a872b0cf9670b49a82f2a9b144d5a813dd8195}
      content: H4sIAAAAAAACA6tWKkotzi8tSk4tVrKKrlbKS8xNVbJSSs7PS8tMz00s0KtMzM1R0gEJlKTmlQCllBUqRsFwADF5SrWxtVwAf7KUOQICAAA=
    - kind: BundleDeployment
      metadata: {name: shop-web}
      spec: {deploymentID: &unlucky "s-545be652f453ea913fe6806e87e6cf4f85bb6d696781b7f9497fc31844749:options", stagedDeploymentID: *unlucky}
      status: {appliedDeploymentID: *unlucky}
    - kind: BundleDeployment
      metadata: {name: platform-monitoring}
      spec: {deploymentID: &lucky "s-121b29245835170d0c3a2d8a872b0cf9670b49a82f2a9b144d5a813dd8195:options", stagedDeploymentID: *lucky}
      status: {appliedDeploymentID: *lucky}
expect:
  upgrades:
    - {to: "0.12.13", risks: {}}
    - to: "0.13.0"
      risks:
        helmapp-removed: [fleet-default/cache]
        oci-registry-field-removed: [fleet-default/shop]
        host-key-unknown: [fleet-default/unknown-host, fleet-default/unknown-port]
        bundle-size-breaks-hash: [fleet-default/shop-web]
