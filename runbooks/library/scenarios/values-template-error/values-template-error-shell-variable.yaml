format: 1
title: A shell variable is read as a template
installation: {fleet: 0.9.5}
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Processed
            status: "False"
            lastUpdateTime: now-1h
            message: >-
              failed to parse helm values template: template: values:4: function "HOME" not defined
reactions:
  - when: {manual: correct-template}
    after: 20
    management:
      heal: [Bundle/shop-web]
expect:
  findings:
    - runbook: values-template-error
      target: fleet-default/shop-web
      evidence: "not defined"
  runs:
    - runbook: values-template-error
      manual: [correct-template]
      outcome: resolved
      says:
        - "disablePreProcess: true"
