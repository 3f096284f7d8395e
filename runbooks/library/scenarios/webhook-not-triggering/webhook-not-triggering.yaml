format: 1
title: The hook's secret was changed on the Git server only
page: Pushes to shop used to deploy within seconds. Today's pushes have not deployed at all.
management:
  objects:
    - apiVersion: v1
      kind: Secret
      metadata: {name: gitjob-webhook, namespace: cattle-fleet-system}
      stringData: {github: simulated-hook-secret}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: webhook, namespace: cattle-fleet-system}
      spec:
        rules:
          - host: hooks.example.com
            http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: gitjob, port: {number: 80}}}}]}
    - kind: GitRepo
      metadata: {name: shop}
      spec: {disablePolling: true}
      status: {webhookCommit: $(status.commit), lastPollingTriggered: now-20d}
  logs:
    - pod: gitjob-*
      age: 12m
      lines: ['{"level":"error","logger":"webhook","msg":"Webhook processing failed","error":"HMAC verification failed"}']
reactions:
  - when: {manual: mend-hook}
    after: 20
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status: {webhookCommit: &pushed 9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f, commit: *pushed}
        - &built {kind: Bundle, selector: fleet.cattle.io/repo-name=shop, metadata: {labels: {fleet.cattle.io/commit: *pushed}}}
        - apiVersion: v1
          kind: Event
          metadata: {name: shop.delivered, namespace: fleet-default}
          involvedObject: {kind: GitRepo, namespace: fleet-default, name: shop}
          reason: Created
          message: GitJob was created
          lastTimestamp: now
  - when: {object: GitRepo/shop, field: spec.disablePolling}
    after: 5
    management:
      objects:
        - kind: GitRepo
          metadata: {name: shop}
          status: {lastPollingTriggered: now, observedGeneration: $(metadata.generation)}
  - when: {object: GitRepo/shop, field: status.webhookCommit}
    if: [{field: status.webhookCommit, is: unset}, {field: spec.disablePolling, is: unset}]
    after: 10
    management:
      objects: [{kind: GitRepo, metadata: {name: shop}, status: {commit: *pushed}}, *built]
expect:
  findings:
    - {runbook: webhook-not-triggering, target: fleet-default/shop, confidence: likely, evidence: HMAC}
  runs:
    - {runbook: webhook-not-triggering, manual: [mend-hook], outcome: resolved, says: [hooks.example.com], writes: []}
    - runbook: webhook-not-triggering
      approve: [enable-polling, forget-delivery]
      outcome: applied-not-resolved
      writes:
        - {step: enable-polling, object: GitRepo/shop, fields: {spec.pollingInterval: 1m0s}}
        - {step: forget-delivery, object: GitRepo/shop, fields: {status.webhookCommit: ""}}
drill:
  symptom: late
  decision: [fix, escalate]
  because: The Git server and Fleet must have the same secret. You can only change Fleet's side, and need the secret for that.
  hints:
    - How does Fleet find new commits for this GitRepo?
    - Deliveries go to gitjob. Read its log.
