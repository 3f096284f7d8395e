format: 1
title: A renamed folder left its release behind
page: shop-web has been NotReady on edge-2 since the repository was reorganized.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: Unable to continue with install: ConfigMap "web" in namespace "shop" exists
              and cannot be imported into the current release: invalid ownership metadata; annotation
              validation error: key "meta.helm.sh/release-name" must equal "shop-web": current value is
              "shop-frontend"
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1) [Cluster fleet-default/edge-2]'}
reactions:
  - when: {manual: adopt-release}
    after: 20
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]
  - {use: force-sync, for: shop}
expect:
  findings:
    - runbook: helm-ownership-conflict
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "belongs to the release shop/shop-frontend"
  runs:
    - runbook: helm-ownership-conflict
      manual: [adopt-release]
      writes: []
      outcome: resolved
      says:
        - "releaseName: shop-frontend"
drill:
  symptom: unready
  decision: escalate
  because: The bundle must take over the old release through fleet.yaml, which takes a commit.
  hints:
    - Which condition of the BundleDeployment is false?
    - Does any bundle still have the release that the message names?
