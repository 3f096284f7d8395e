format: 1
title: A misspelt key leaves a Bundle with only its fleet.yaml
page: The pods of shop are gone, and Fleet is green.
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {helm: {releaseName: web}, resources!: [{name: fleet.yaml, content: "helm: {releaseName: web, chrat: web}"}]}
    - kind: BundleDeployment
      metadata: {name: shop-web}
      status: {resources: null}
reactions:
  - when: {manual: add-manifests}
    after: 30
    management: {restore: [Bundle/shop-web, BundleDeployment/*/shop-web]}
expect:
  findings: [{runbook: bundle-is-empty, target: fleet-default/shop-web, cause: only-options}]
  runs:
    - {runbook: bundle-is-empty, manual: [add-manifests], writes: [], outcome: resolved}
drill:
  symptom: missing
  decision: escalate
  because: The mistake is in fleet.yaml, so the repository's owners must push a commit.
  hints:
    - Which objects does the BundleDeployment list under status.resources?
    - Which files does the Bundle hold?
