# The incident: objects as kubectl prints them, how the cluster reacts, and what must happen.
format: 1
title: A Deployment paused three hours ago
page: The release of web has not been deployed.
# Without this line, the objects are added to a healthy Fleet installation.
installation: none
management:
  objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: store, labels: {example: my-runbook}}
      spec: {paused: true}
      status:
        conditions: [{type: Progressing, status: Unknown, lastTransitionTime: now-3h}]
    - apiVersion: v1
      kind: Pod
      metadata: {name: web-1, namespace: store, labels: {app: web}}
      status:
        conditions: [{type: Ready, status: "True"}]
reactions:
  - when: {object: Deployment/web, field: spec.paused, equals: false}
    after: 10
    management:
      objects:
        - kind: Deployment
          metadata: {name: web}
          status:
            conditions: [{type: Progressing, status: "True", lastTransitionTime: now}]
expect:
  findings:
    - {runbook: my-runbook, target: store/web, confidence: confirmed}
  runs:
    - runbook: my-runbook
      approve: [unpause]
      path: [check-pods, unpause]
      writes: [{step: unpause, object: Deployment/web, fields: {spec.paused: false}}]
      outcome: resolved
