format: 1
title: A Secret that must be copied downstream does not exist
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      spec: {downstreamResources: [{kind: Secret, name: shop-git}, {kind: Secret, name: web-login}]}
      status: {observedGeneration: null}
expect:
  findings:
    - {runbook: bundle-options-rejected, target: fleet-default/shop-web, cause: copy-source-missing, evidence: waits for web-login}
