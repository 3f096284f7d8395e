format: 1
title: The release has a name and a namespace of its own, and the error has no time
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      spec: {options: {namespace: frontend, helm: {releaseName: web}}}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - {type: Deployed, status: "False", lastUpdateTime: "", message: cannot re-use a name that is still in use}
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Secret
        type: helm.sh/release.v1
        metadata:
          name: sh.helm.release.v1.web.v1
          namespace: frontend
          labels: {owner: helm, name: web, status: pending-install, version: "1"}
expect:
  findings:
    - {runbook: helm-release-pending, target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web, evidence: cannot re-use a name}
  runs:
    - {runbook: helm-release-pending, outcome: stopped, says: [-n frontend delete secret sh.helm.release.v1.web.v1]}
