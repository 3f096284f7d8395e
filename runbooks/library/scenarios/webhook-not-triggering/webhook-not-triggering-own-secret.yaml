format: 1
title: One GitRepo's own Secret lacks the provider's key, and another that uses the hook is fine
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: hook, namespace: fleet-default}
      stringData: {github: simulated-hook-secret}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: webhook, namespace: cattle-fleet-system}
      spec: {defaultBackend: {service: {name: gitjob, port: {number: 80}}}}
    - {kind: GitRepo, metadata: {name: shop}, spec: {webhookSecret: hook}}
    - {kind: GitRepo, metadata: {name: platform}, spec: {disablePolling: true}}
  logs:
    - pod: gitjob-*
      lines: ['{"level":"error","msg":"Webhook processing failed","error":"secret key \"gitlab\" not found in secret \"hook\""}']
expect:
  findings: [{runbook: webhook-not-triggering, target: fleet-default/shop, evidence: gitlab}]
  runs:
    - {runbook: webhook-not-triggering, outcome: stopped, says: ["fleet-default/hook, which has github", for any host]}
