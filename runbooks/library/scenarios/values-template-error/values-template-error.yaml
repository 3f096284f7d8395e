format: 1
title: Two clusters lack a label
page: The last commit to shop-web has reached no cluster.
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-1, labels: {zone: a}}
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              targeting error: cluster edge-2 in namespace fleet-default: failed to render helm values
              template: template: values:2:27: executing "values" at <.ClusterLabels.zone>: map has no
              entry for key "zone"
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              targeting error: cluster edge-2 in namespace fleet-default: failed to render helm values
              template: template: values:2:27: executing "values" at <.ClusterLabels.zone>: map has no
              entry for key "zone"
reactions:
  - when: {manual: add-key}
    after: 20
    management:
      heal: [Bundle/shop-web, GitRepo/shop]
      objects:
        - kind: Cluster
          metadata: {name: edge-*, labels: {zone: a}}
expect:
  findings:
    - runbook: values-template-error
      target: fleet-default/shop-web
      evidence: "2 of 3 targeted clusters: edge-2, edge-3"
  runs:
    - runbook: values-template-error
      manual: [add-key]
      writes: []
      outcome: resolved
      says:
        - "label clusters.fleet.cattle.io edge-2 edge-3 zone=VALUE"
drill:
  symptom: late
  decision: [fix, escalate]
  because: You can give the clusters the label, or the repository's owners can commit a default.
  hints:
    - The BundleDeployments look healthy. What does their Bundle say?
    - Which targeted clusters have that label?
