format: 1
title: A node restarted in the middle of an upgrade
page: shop-web has shown ErrApplied on edge-2 since its nodes were patched.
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
              another operation (install/upgrade/rollback) is in progress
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
downstream:
  edge-2:
    objects:
      - apiVersion: v1
        kind: Secret
        type: helm.sh/release.v1
        metadata:
          name: sh.helm.release.v1.shop-web.v2
          namespace: shop
          creationTimestamp: now-1h
          labels: {owner: helm, name: shop-web, status: pending-upgrade, version: "2"}
reactions:
  - when: {manual: clear-revision}
    after: 20
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]
  - when: {on: edge-2, deleted: Pod/fleet-agent-*}
    after: 70
    management:
      heal: [BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]
    downstream:
      edge-2: {restore: [Pod/fleet-agent-*]}
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
      evidence: "another operation"
  runs:
    - runbook: helm-release-pending
      approve: [restart-agent]
      outcome: resolved
      says:
        - "revision 2 of shop-web is pending-upgrade"
    - runbook: helm-release-pending
      manual: [clear-revision]
      writes: []
      outcome: resolved
      says:
        - "rollback shop-web 1"
drill:
  symptom: unready
  decision: fix
  because: You can restart that cluster's agent, which then recovers the release.
  hints:
    - What does the Deployed condition say, and since when?
    - Look at the labels of Helm's Secrets on that cluster.
