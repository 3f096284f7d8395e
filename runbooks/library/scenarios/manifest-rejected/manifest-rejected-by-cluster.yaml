format: 1
title: The ways in which a cluster refuses
management:
  objects:
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-1-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              unable to recognize "": no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-1-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              cannot patch "migrate" with kind Job: Job.batch "migrate" is invalid: spec.template: Invalid
              value: core.PodTemplateSpec{Spec:core.PodSpec{}}: field is immutable
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-2-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: StatefulSet.apps "db" is invalid: spec: Forbidden: updates to statefulset
              spec for fields other than 'replicas' are forbidden
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        appliedDeploymentID: "s-earlier:1"
        conditions:
          - type: Deployed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              admission webhook "validate.example.com" denied the request: an owner label is required
    - kind: BundleDeployment
      metadata: {name: shop-api, namespace: "*-edge-3-*"}
      status:
        ready: null
        release: null
        conditions:
          - type: Installed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              not installed: chart requires kubeVersion: >=1.30.0 which is incompatible with Kubernetes
              v1.28.9
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'not ready'}
expect:
  findings:
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-api
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-1-2733641a2282/shop-web
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-api
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
    - runbook: manifest-rejected
      target: cluster-fleet-default-edge-3-23975e30fc75/shop-api
  runs:
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-1-2733641a2282/shop-api]
      outcome: stopped
      says:
        - "no longer serves PodSecurityPolicy"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-1-2733641a2282/shop-web]
      outcome: stopped
      says:
        - "pod template of a Job cannot change"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-2-fa259f31fe95/shop-api]
      outcome: stopped
      says:
        - "--cascade=orphan"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-2-fa259f31fe95/shop-web]
      outcome: stopped
      says:
        - "A policy or a quota"
    - runbook: manifest-rejected
      targets: [cluster-fleet-default-edge-3-23975e30fc75/shop-api]
      outcome: stopped
      says:
        - "does not support this cluster"
