format: 1
title: A forced sync would release held commits, look a chart up again, and block an edited bundle
based_on: git-job-failed
installation: {fleet: 0.16.1}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {disablePolling: true}}
    - {kind: Bundle, metadata: {name: shop-api}, spec: {helm: {repo: "https://charts.example.com", chart: api, version: ^2.1}}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-2-*"}
      status:
        modifiedStatus: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: web, patch: '{"data":{"colour":"red"}}'}]
reactions: []
expect:
  findings: [{runbook: git-job-failed, target: fleet-default/shop}]
  runs:
    - runbook: git-job-failed
      manual: [mend-cause]
      outcome: stopped
      says: [Commits that were held back, shop-api has no exact version, Helm 4 refuses to deploy there]
