format: 1
title: A Bundle fits, and its status does not
installation: {fleet: 0.11.5}
management:
  objects:
    - {kind: Bundle, metadata: {name: platform-monitoring, generation: 2}, status: {observedGeneration: 1}}
    - {kind: Bundle, metadata: {name: shop-web, generation: 2}, status: {observedGeneration: 1}}
  logs:
    - pod: fleet-controller-*
      lines:
        - >-
          {"level":"error","msg":"Reconciler error","controller":"bundle","namespace":"fleet-default",
          "name":"platform-monitoring","error":"etcdserver: request is too large"}
reactions:
  - when: {manual: shrink-bundle}
    after: 30
    management: {heal: [Bundle/platform-monitoring]}
expect:
  findings: [{runbook: bundle-too-large, target: fleet-default/platform-monitoring}]
  runs:
    - {runbook: bundle-too-large, manual: [shrink-bundle], outcome: resolved}
