format: 1
title: A bundle with a release name of its own was moved to another namespace
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {namespace: frontend, helm: {releaseName: web}}}
      status:
        release: legacy/web:3
        conditions:
          - type: Installed
            status: "False"
            message: >-
              not installed: Unable to continue with install: ClusterRole "web" in namespace "" exists and
              cannot be imported into the current release: invalid ownership metadata; annotation validation
              error: key "meta.helm.sh/release-namespace" must equal "frontend": current value is "legacy"
expect:
  findings:
    - {runbook: helm-ownership-conflict, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, evidence: release legacy/web}
  runs:
    - {runbook: helm-ownership-conflict, outcome: stopped, says: ["namespace: legacy", "releaseName: web"]}
