format: 1
title: Only Rancher's Setting and Deployment and a new Cluster exist
installation: none
management:
  objects:
    - {apiVersion: management.cattle.io/v3, kind: Setting, metadata: {name: server-url}, value: ""}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: rancher, namespace: cattle-system}
      spec:
        selector: {matchLabels: {app: rancher}}
        template:
          metadata: {labels: {app: rancher}}
          spec: {containers: [{name: rancher, image: "rancher/rancher:v2.11.2"}]}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: Cluster
      metadata: {name: local, namespace: fleet-local, creationTimestamp: now-5s}
      spec: {kubeConfigSecret: local-kubeconfig}
reactions:
  - when: {object: Setting/server-url, field: value}
    management:
      objects: [{kind: Cluster, metadata: {name: local}, status: {agent: {lastSeen: now}}}]
expect:
  findings:
    - {runbook: server-url-missing, target: fleet-local/local, confidence: likely}
    - {runbook: fleet-pod-failing, target: cattle-fleet-system/fleet-controller}
  runs:
    - {runbook: server-url-missing, set: {server_url: "https://rancher.example.com"}, approve: [set-server-url], outcome: resolved}
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url-env]
      outcome: applied-not-resolved
      writes: [{step: set-server-url-env, object: Deployment/rancher}]
