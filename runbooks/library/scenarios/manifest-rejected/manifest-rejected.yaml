format: 1
title: One cluster lacks a CRD
page: The last commit to shop reached every cluster but one.
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              unable to build kubernetes objects from release manifest: resource mapping not found for
              name: "web" namespace: "" from "": no matches for kind "ServiceMonitor" in version
              "monitoring.coreos.com/v1"
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'ErrApplied(1) [Cluster fleet-default/edge-2]'}
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'ErrApplied(1) [Cluster fleet-default/edge-2]'}
reactions:
  - when: {manual: correct-it}
    after: 20
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]
  - {use: force-sync, for: shop}
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "no matches for kind"
  runs:
    - runbook: manifest-rejected
      manual: [correct-it]
      writes: []
      outcome: resolved
      says:
        - "no CRD for ServiceMonitor"
    - runbook: manifest-rejected
      approve: [force-sync]
      outcome: applied-not-resolved
drill:
  symptom: late
  decision: [fix, escalate]
  because: You can install the CRD on that cluster, or the repository's owners can revert their commit.
  hints:
    - Which cluster is behind, and what does its BundleDeployment say?
    - What must exist before you can create an object of that kind?
