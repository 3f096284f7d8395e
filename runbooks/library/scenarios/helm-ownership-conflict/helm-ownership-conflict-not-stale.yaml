format: 1
title: The conflict is over, and the next commit has another fault
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: Unable to continue with install: ConfigMap "web" in namespace "shop" exists
              and cannot be imported into the current release: invalid ownership metadata; annotation
              validation error: key "meta.helm.sh/release-name" must equal "shop-web": current value is
              "old"
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              no matches for kind "Widget" in version "example.com/v1"
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
