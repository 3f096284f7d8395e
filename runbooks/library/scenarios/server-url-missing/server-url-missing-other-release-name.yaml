format: 1
title: Rancher's Helm release has another name, and so has its Deployment
based_on: server-url-missing-docker
management:
  objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: prod-rancher, namespace: cattle-system}
      spec:
        selector: {matchLabels: {app: prod-rancher}}
        template:
          metadata: {labels: {app: prod-rancher}}
          spec: {containers: [{name: rancher, image: "rancher/rancher:v2.12.0"}]}
reactions:
  - when: {object: Deployment/prod-rancher, field: "spec.template.spec.containers[rancher].env[CATTLE_SERVER_URL].value"}
    after: 60
    management:
      objects: [{kind: Setting, metadata: {name: server-url}, value: $value, source: env}]
      restore: [ConfigMap/fleet-controller, Deployment/fleet-agent, Pod/fleet-agent-*, Secret/fleet-agent]
      heal: [Cluster/fleet-local/local]
expect:
  findings: [{runbook: server-url-missing, target: fleet-local/local}]
  runs:
    - runbook: server-url-missing
      set: {server_url: "https://rancher.example.com"}
      approve: [set-server-url-env]
      outcome: resolved
      writes: [{step: set-server-url-env, object: Deployment/prod-rancher}]
