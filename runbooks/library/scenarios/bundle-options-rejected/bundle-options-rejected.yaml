format: 1
title: A selector has its operator in lower case
page: The last commit to shop has reached no cluster.
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-10s
            message: 'targeting error: "in" is not a valid label selector operator'
reactions:
  - when: {manual: correct-option}
    after: 20
    management: {heal: [Bundle/shop-web]}
expect:
  findings: [{runbook: bundle-options-rejected, target: fleet-default/shop-web, cause: selector-operator}]
  runs:
    - {runbook: bundle-options-rejected, manual: [correct-option], writes: [], outcome: resolved, says: [DoesNotExist]}
drill:
  symptom: late
  decision: escalate
  because: The selector comes from fleet.yaml, so the repository's owners must push a commit.
  hints:
    - Does any BundleDeployment report an error?
    - What does the Bundle's own Ready condition say?
