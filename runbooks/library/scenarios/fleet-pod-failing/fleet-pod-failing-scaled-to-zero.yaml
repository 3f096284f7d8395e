format: 1
title: A controller was stopped and forgotten
management:
  remove: [Pod/helmops-*]
  objects:
    - {kind: Deployment, metadata: {name: helmops}, spec: {replicas: 0}, status: {readyReplicas: null, availableReplicas: null}}
reactions:
  - when: {object: Deployment/helmops, field: spec.replicas, equals: 1}
    after: 20
    management: {restore: [Pod/helmops-*], heal: [Deployment/helmops]}
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/helmops, evidence: scaled to zero}]
  runs:
    - {runbook: fleet-pod-failing, approve: [scale-up], outcome: resolved, writes: [{step: scale-up, object: Deployment/helmops, fields: {spec.replicas: 1}}]}
