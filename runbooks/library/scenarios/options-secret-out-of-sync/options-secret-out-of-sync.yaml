format: 1
title: A lost write has left a wrong hash
page: shop-web has stopped updating, and a forced sync changed nothing.
installation: {fleet: 0.14.1}
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              targeting error: retrying, hash mismatch between secret and bundledeployment: actual
              5d41402a != expected 7d793037
    - kind: GitRepo
      metadata: {name: shop}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              targeting error: retrying, hash mismatch between secret and bundledeployment: actual
              5d41402a != expected 7d793037
reactions:
  - when: {manual: upgrade}
    after: 20
    management:
      heal: [Bundle/shop-web, GitRepo/shop]
expect:
  findings:
    - runbook: options-secret-out-of-sync
      target: fleet-default/shop-web
      evidence: "hash mismatch"
  runs:
    - runbook: options-secret-out-of-sync
      manual: [upgrade]
      writes: []
      outcome: resolved
      says:
        - "Upgrade to Fleet 0.15.3"
drill:
  symptom: late
  decision: escalate
  because: There is no safe fix on the cluster. Fleet must be upgraded, and the workloads keep running until then.
  hints:
    - Does the error come from the agent or from the controller?
    - Which two objects does the message compare?
